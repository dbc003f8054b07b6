import { LOG_START, type LogReader } from "@turnlog/log";
import { loadSnapshot, type Snapshot, saveSnapshot } from "./cache.ts";
import type { Projection } from "./projection.ts";

/** Folds the log through seq `at`, by default its end, going on from the cache where that still holds. */
export function runProjection<State>(
  log: LogReader,
  projection: Projection<State>,
  at = Number.POSITIVE_INFINITY,
): Snapshot<State> {
  const cached = loadSnapshot(log.paths, projection);
  const usable = cached && cached.cursor.seq <= at && log.holds(cached.cursor);
  const { logId } = log;
  const start = usable ? cached : { cursor: { ...LOG_START, logId }, state: projection.init(), damage: [] };

  const { state } = start;
  let { cursor } = start;
  // Damage after the cursor is met again, since a cursor only ever follows a good line.
  const damage = start.damage.filter((range) => range.end <= cursor.offset);

  for (const [entry, position] of log.scan(cursor)) {
    if (entry.seq > at) break;
    if (entry.type === "damage") damage.push(entry);
    else projection.apply(state, entry);
    cursor = { ...position, logId };
  }

  const snapshot = { cursor, state, damage };
  if (cursor.seq > start.cursor.seq && at === Number.POSITIVE_INFINITY)
    saveSnapshot(log.paths, projection, snapshot);
  return snapshot;
}
