import { basename } from "node:path";
import { isRecord, type Parent } from "@turnlog/events";
import { asRecord, asText, asTime } from "../fields.ts";
import { type Identity, type SourceRecord, sessionIdOf } from "../format.ts";

export const SOURCE = "codex";

const ROLLOUT_NAME = /^rollout-.*([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\./i;
const LAYERS: unknown[] = ["session_meta", "response_item", "event_msg", "turn_context", "compacted"];

export function isWhole(record: SourceRecord): boolean {
  return typeof record.type === "string" && "timestamp" in record && isRecord(record.payload);
}

/** The first record names the session. If damage took that one, the file's name still does. */
export function identify(path: string, [first]: Iterable<SourceRecord>): Identity | undefined {
  if (!first) return undefined;
  const namedId = ROLLOUT_NAME.exec(basename(path))?.[1];
  const isBareHeader = !("type" in first) && "timestamp" in first && ("instructions" in first || !!namedId);
  if (!isBareHeader && !(LAYERS.includes(first.type) && isRecord(first.payload))) return undefined;

  const meta = isBareHeader ? first : asRecord(first.type === "session_meta" && first.payload);
  const sourceId = asText(meta.id) ?? namedId;
  if (!sourceId) return undefined;

  const time = asTime(meta.timestamp) ?? asTime(first.timestamp) ?? 0;
  return { sourceId, time, cwd: asText(meta.cwd), parent: parentOf(meta, sourceId) };
}

export function isSubagent(meta: SourceRecord): boolean {
  return "subagent" in asRecord(meta.source) || meta.thread_source === "subagent";
}

function parentOf(meta: SourceRecord, ownId: string): Parent | undefined {
  const spawn = asRecord(asRecord(asRecord(meta.source).subagent).thread_spawn);
  const spawners = [spawn.parent_thread_id, meta.parent_thread_id, meta.forked_from_id, meta.session_id];
  const candidates = isSubagent(meta) ? spawners : [meta.forked_from_id];

  const id = candidates.map(asText).find((candidate) => candidate && candidate !== ownId);
  if (!id) return undefined;
  return { session: sessionIdOf(SOURCE, id), relation: isSubagent(meta) ? "subagent" : "fork" };
}
