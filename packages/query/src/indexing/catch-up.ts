import fs from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { hasCode, messageOf } from "@turnlog/events";
import { type Layout, LogReader } from "@turnlog/log";
import type { ToolRule } from "@turnlog/messages";
import { loadPricer, type Price } from "@turnlog/stats";
import type Sqlite from "better-sqlite3";
import { findSession, indexSession, markUnreadable, type Tools } from "./index-session.ts";
import { RowWriter } from "./row-writer.ts";

/** What users may change about the index's answers. */
export interface IndexSettings {
  prices?: Record<string, Price>;
  tools?: Record<string, ToolRule>;
}

/** In bytes of log. */
export type OnProgress = (progress: { done: number; total: number }) => void;

/** A transaction reads about this much, which bounds its memory and how long others wait for it. */
const BATCH_BYTES = 8 * 1024 * 1024;

/**
 * Brings the index up to the logs. Each batch reads its cursors under the write lock, so any number of
 * processes may do this at once.
 */
export async function catchUp(
  sqlite: Sqlite.Database,
  layout: Layout,
  settings: IndexSettings,
  onProgress?: OnProgress,
): Promise<void> {
  const { stale, total } = findStale(sqlite, layout);
  if (stale.length === 0) return;

  const rows = new RowWriter(sqlite);
  const tools: Tools = { rows, price: await loadPricer(settings.prices), toolRules: settings.tools ?? {} };
  const batch = sqlite.transaction((): number => {
    let spent = 0;
    for (let id = stale.at(-1); id !== undefined && spent < BATCH_BYTES; id = stale.at(-1)) {
      const { bytes, isDone } = refresh(tools, layout, id, BATCH_BYTES - spent);
      spent += bytes;
      if (isDone) stale.pop();
    }
    rows.finish();
    return spent;
  });

  for (let done = 0; stale.length > 0; await breathe()) {
    done += batch.immediate();
    onProgress?.({ done: stale.length > 0 ? Math.min(done, total - 1) : total, total });
  }
}

/** The sessions that were added, changed or removed, and about how many bytes they have gained. */
function findStale(sqlite: Sqlite.Database, layout: Layout): { stale: string[]; total: number } {
  const query = sqlite.prepare<[], [string, string | null, number]>(
    "select session_id, stamp, head_offset from session_rows",
  );
  const known = new Map(
    query
      .raw()
      .all()
      .map(([id, stamp, offset]) => [id, { stamp, offset }]),
  );
  const stale: string[] = [];
  let total = 0;

  for (const id of new Set([...layout.folders(), ...known.keys()])) {
    const file = statLog(layout, id);
    if (file?.stamp === known.get(id)?.stamp) continue;
    stale.push(id);
    total += Math.max(0, (file?.size ?? 0) - (known.get(id)?.offset ?? 0));
  }
  return { stale, total };
}

function refresh(
  tools: Tools,
  layout: Layout,
  id: string,
  budget: number,
): { bytes: number; isDone: boolean } {
  const nothing = { bytes: 0, isDone: true };
  const file = statLog(layout, id);
  const known = findSession(tools.rows, id);
  if (file?.stamp === known?.stamp) return nothing;

  try {
    using log = new LogReader(layout.session(id));
    return indexSession(tools, log, file?.stamp ?? "", budget);
  } catch (error) {
    if (hasCode(error, "format_too_new", "EACCES", "EISDIR")) {
      markUnreadable(tools.rows, id, file?.stamp ?? "", messageOf(error));
    } else if (!hasCode(error, "session_not_found")) throw error;
    else if (known) tools.rows.removeSession(known.id);
    return nothing;
  }
}

function statLog(layout: Layout, id: string): { stamp: string; size: number } | undefined {
  const stat = fs.statSync(layout.session(id).log, { throwIfNoEntry: false });
  return stat && { stamp: `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.mode}`, size: stat.size };
}
