import type { SessionEvent } from "@turnlog/events";
import { sha256 } from "@turnlog/log";
import { restore, type Serialised } from "./message-events.ts";

/** A stored value. Messages are cited by position, and a range includes both ends. */
export type Value =
  | { message: number }
  | { ranges: [number, number][] }
  | { list: Value[] }
  | { fields: Record<string, Value> }
  | { json: unknown }
  | { bytes: string };

export interface Saved {
  ns: string;
  id: string;
  parent?: string;
  checkpoint: Value;
  metadata: Value;
  values: Record<string, Value>;
  /** The channels that are as in the parent. */
  unchanged: string[];
}

export interface Write {
  task: string;
  path: string;
  index: number;
  channel: string;
  value: Value;
}

export const keyOf = (...parts: unknown[]): string => JSON.stringify(parts);

export function digestOf({ id, kwargs }: Serialised, messageId: unknown): string {
  const fields = Object.entries(kwargs).filter(([name]) => name !== "id");
  return sha256(
    keyOf(
      id,
      messageId,
      fields.sort(([a], [b]) => (a < b ? -1 : 1)),
    ),
  );
}

/** What a thread's log holds, folded event by event. */
export class Thread {
  seq = -1;
  logId: string | undefined;
  readonly messages: { seq: number; text: string }[] = [];
  readonly positions = new Map<string, number>();
  readonly checkpoints = new Map<string, Saved>();
  readonly latest = new Map<string, Saved>();
  readonly writes = new Map<string, Map<string, Write>>();

  apply(event: SessionEvent): void {
    this.seq = event.seq;
    if (event.type === "session.started") this.logId = event.data.logId;
    const data = event.data as Record<string, unknown>;

    if (data.langchain) {
      this.#add(event.seq, restore(data.langchain as Serialised, data.content as string));
    } else if (event.type === "x.langgraph.named") {
      const { seq, text } = this.message(data.position as number);
      const message: Serialised = JSON.parse(text);
      this.positions.delete(digestOf(message, undefined));
      this.#add(seq, { ...message, kwargs: { ...message.kwargs, id: data.id } });
    } else if (event.type === "x.langgraph.checkpoint") {
      this.#save(data as unknown as Saved);
    } else if (event.type === "x.langgraph.writes") {
      const key = keyOf(data.ns, data.id);
      const writes = this.writes.get(key) ?? new Map<string, Write>();
      this.writes.set(key, writes);
      for (const write of data.writes as Write[]) {
        const slot = keyOf(write.task, write.index);
        if (write.index < 0 || !writes.has(slot)) writes.set(slot, write);
      }
    }
  }

  message(position: number): { seq: number; text: string } {
    return this.messages[position] as { seq: number; text: string };
  }

  #add(seq: number, message: Serialised): void {
    this.positions.set(digestOf(message, message.kwargs.id), this.messages.length);
    this.messages.push({ seq, text: JSON.stringify(message) });
  }

  #save(own: Saved): void {
    const inherited = Object.entries(this.checkpoints.get(keyOf(own.ns, own.parent))?.values ?? {});
    const kept = inherited.filter(([channel]) => own.unchanged.includes(channel));
    const saved = { ...own, values: { ...Object.fromEntries(kept), ...own.values } };
    this.checkpoints.set(keyOf(own.ns, own.id), saved);
    if (own.id >= (this.latest.get(own.ns)?.id ?? "")) this.latest.set(own.ns, saved);
  }
}

export function positionsIn(value: Value | undefined): number[] {
  const ranges = value && "ranges" in value ? value.ranges : [];
  return ranges.flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, at) => from + at));
}
