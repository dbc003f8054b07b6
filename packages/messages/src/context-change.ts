import { TurnlogError } from "@turnlog/events";
import type { LogReader } from "@turnlog/log";
import { readContext } from "./context.ts";
import type { Message } from "./message.ts";

/** How a compaction, prune, rewind or branch changed what the model sees. A shortened result is in both lists. */
export interface ContextChange {
  seq: number;
  removed: Message[];
  added: Message[];
  kept: number;
}

/** The effect of the last `context.set` at or before seq `at`. */
export function readContextChange(log: LogReader, at?: number): ContextChange {
  const [change] = log.newestFirst("context.set", at);
  if (!change) {
    const where = at === undefined ? "" : ` by seq ${at}`;
    throw new TurnlogError(
      "invalid_argument",
      `Session ${log.paths.id} was not compacted or rewound${where}.`,
    );
  }

  const before = readContext(log, change.seq - 1);
  const after = readContext(log, change.seq);
  const removed = without(before, after);
  return { seq: change.seq, removed, added: without(after, before), kept: before.length - removed.length };
}

function without(messages: Message[], others: Message[]): Message[] {
  const known = new Set(others.map((message) => JSON.stringify(message)));
  return messages.filter((message) => !known.has(JSON.stringify(message)));
}
