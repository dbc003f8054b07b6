import type { JSX } from "preact";

export function SessionPage({ id }: { id: string }): JSX.Element {
  return <p>{id}</p>;
}
