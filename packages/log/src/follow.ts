import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { SessionPaths } from "./layout.ts";
import { type Entry, LogReader } from "./log-reader.ts";

/** Polling costs one `stat`, and works on every file system. */
const POLL_MS = 100;

/**
 * The entries from seq `from` on, and then each new one, until `signal` aborts. If the log is rewritten
 * meanwhile, it goes on at the next seq of the new log.
 */
export async function* followLog(
  paths: SessionPaths,
  from: number,
  signal?: AbortSignal,
): AsyncGenerator<Entry> {
  let next = from;
  let toldDamageAt = -1;
  let seen: string | undefined;

  for (; !signal?.aborted; await sleep(POLL_MS)) {
    const stat = fs.statSync(paths.log, { throwIfNoEntry: false });
    const stamp = `${stat?.ino} ${stat?.size} ${stat?.mtimeMs}`;
    if (stamp === seen) continue;
    seen = stamp;

    using log = new LogReader(paths);
    for (const entry of log.between(next)) {
      if (entry.type !== "damage") next = entry.seq + 1;
      else if (entry.start === toldDamageAt) continue;
      else toldDamageAt = entry.start;
      yield entry;
    }
  }
}
