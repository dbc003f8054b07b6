import { parse } from "node:path";
import { derivedId } from "@turnlog/events";
import { asRecord, asText, asTime } from "../fields.ts";
import { type Identity, type SourceRecord, sessionIdOf } from "../format.ts";

export const SOURCE = "claw";

/** What rotation adds to the name of a file that it sets aside. */
export const ROTATED = /\.rot-\d+$/;

/** The name that claw gives a session, with the time of its creation. */
export const OWN_NAME = /^session-(\d{13})(?:-\d+(?!\w))?/;

export function isWholeLine({ type }: SourceRecord): boolean {
  return type === "session_meta" || type === "message" || type === "compaction" || type === "prompt_history";
}

export function identifyLines(path: string, head: Iterable<SourceRecord>): Identity | undefined {
  for (const record of head) {
    if (record.type === "session_meta" && asText(record.session_id)) return identityOf(path, record);
    if (!isWholeLine(record)) return undefined;
    if (record.type !== "message") continue;

    // The first line was lost, but claw names a file after its session.
    const message = asRecord(record.message);
    const meta = { session_id: OWN_NAME.exec(parse(path).name)?.[0] };
    return isMessage(message) ? identityOf(path, meta, message) : undefined;
  }
  return undefined;
}

export function identifyDocument(path: string, head: Iterable<SourceRecord>): Identity | undefined {
  let meta: SourceRecord | undefined;
  for (const record of head) {
    if (meta) return isMessage(record) ? identityOf(path, meta, record) : undefined;
    if (!("messages" in record)) return undefined;
    meta = record;
  }
  return undefined;
}

export function parentIdOf(meta: SourceRecord): string | undefined {
  return asText(asRecord(meta.fork).parent_session_id);
}

function isMessage({ role, blocks }: SourceRecord): boolean {
  return typeof role === "string" && Array.isArray(blocks);
}

/** A rotated snapshot may hold messages that a compaction has since removed, so it is a session of its own. */
function identityOf(path: string, meta: SourceRecord, firstMessage?: SourceRecord): Identity {
  const { name } = parse(path);
  const rotation = ROTATED.exec(name)?.[0] ?? "";
  const id = asText(meta.session_id) ?? `${name.replace(ROTATED, "")}-${derivedId(firstMessage)}`;
  const original = rotation ? id : parentIdOf(meta);

  return {
    sourceId: id + rotation,
    time: asTime(meta.created_at_ms) ?? asTime(Number(OWN_NAME.exec(name)?.[1])) ?? 0,
    cwd: asText(meta.workspace_root),
    parent: original ? { session: sessionIdOf(SOURCE, original), relation: "fork" } : undefined,
  };
}
