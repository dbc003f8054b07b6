import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

interface Props {
  class: string;
  summary: ComponentChildren;
  startsOpen?: boolean;
  /** Called only while it is open, so that what is folded costs nothing. */
  children(): ComponentChildren;
}

export function Fold({ summary, startsOpen = false, children, class: kind }: Props): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen);
  useEffect(() => {
    if (startsOpen) setOpen(true);
  }, [startsOpen]);

  return (
    <details class={`fold ${kind}`} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="fold-body">{children()}</div>}
    </details>
  );
}
