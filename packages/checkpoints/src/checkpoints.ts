import type { LogReader } from "@turnlog/log";

export interface Checkpoint {
  name: string;
  seq: number;
  time: number;
}

/** Oldest first. A name that is used again moves to its new place. */
export function readCheckpoints(log: LogReader): Checkpoint[] {
  const byName = new Map<string, Checkpoint>();
  for (const { seq, time, data } of log.newestFirst("checkpoint.created")) {
    if (!byName.has(data.name)) byName.set(data.name, { name: data.name, seq, time });
  }
  return [...byName.values()].reverse();
}
