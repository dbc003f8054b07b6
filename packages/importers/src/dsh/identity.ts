import { basename, dirname } from "node:path";
import { isRecord } from "@turnlog/events";
import { asText, asTime } from "../fields.ts";
import { type Identity, type SourceRecord, sessionIdOf } from "../format.ts";

export const SOURCE = "dsh";

export const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/;

/** pi's header has the same type, and a `timestamp` where this one has `createdAt`. */
export function isHeader(record: SourceRecord): boolean {
  return record.type === "session" && typeof record.version === "number" && "createdAt" in record;
}

export function isWhole(record: SourceRecord): boolean {
  const { type, data } = record;
  return isHeader(record) || (typeof type === "string" && /^[\w-]+\/|-chunks$/.test(type) && isRecord(data));
}

export function identify(path: string, [first]: Iterable<SourceRecord>): Identity | undefined {
  if (!first || !isWhole(first)) return undefined;

  // Where damage took the header, the folder still names the session.
  if (!isHeader(first)) {
    const identity = { sourceId: basename(dirname(path)), time: asTime(first.time) ?? 0 };
    return LOG_NAME.test(basename(path)) ? identity : undefined;
  }

  const sourceId = asText(first.id);
  const parentId = asText(first.parentSession);
  if (!sourceId) return undefined;

  const relation = first.origin === "subagent" ? "subagent" : "fork";
  return {
    sourceId,
    time: asTime(first.createdAt) ?? 0,
    cwd: asText(first.cwd),
    parent: parentId ? { session: sessionIdOf(SOURCE, parentId), relation } : undefined,
  };
}
