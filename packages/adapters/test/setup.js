import { openStore } from "@turnlog/store";
import { onTestFinished } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";

export async function setup(options) {
  const store = await openStore({ dir: scratch(), ...options });
  onTestFinished(() => store.close());
  const session = await store.create();

  /** What is on disk, without a flush. */
  async function logged(type) {
    const events = [];
    for await (const event of store.events(session.id)) events.push(event);
    return type ? events.filter((event) => event.type === type).map(({ data }) => data) : events;
  }
  return { store, session, logged };
}
