import { basename } from "node:path";
import { derivedId, isRecord, type Parent } from "@turnlog/events";
import { asRecord, asText, asTime } from "../fields.ts";
import { type Identity, type SourceRecord, sessionIdOf } from "../format.ts";

export const SOURCE = "claude-code";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** A file that starts with this many records of some other kind is no transcript. */
const FOREIGN_RECORDS = 50;

export function isWhole(record: SourceRecord): boolean {
  if (record.type === "summary") return "leafUuid" in record;
  if (record.type === "file-history-snapshot") return "messageId" in record;
  return typeof record.type === "string" && ("sessionId" in record || "parentUuid" in record);
}

export function isMessage(record: SourceRecord): boolean {
  return (record.type === "user" || record.type === "assistant") && isRecord(record.message);
}

export function subagentSourceId(sessionId: string, agentId: string): string {
  return `${sessionId}/agent-${agentId}`;
}

/** The session that a record was copied from. Only a file named by a UUID tells which id is its own. */
export function copiedFrom(record: SourceRecord, ownId: string): string | undefined {
  const forked = asText(asRecord(record.forkedFrom).sessionId);
  if (forked) return forked;
  const sessionId = asText(record.sessionId);
  return sessionId !== ownId && UUID.test(ownId) ? sessionId : undefined;
}

export function identify(path: string, head: Iterable<SourceRecord>): Identity | undefined {
  const name = basename(path).replace(/\.jsonl$/i, "");
  const opening = readOpening(head, UUID.test(name) ? name.toLowerCase() : "");
  if (!opening) return undefined;

  const { first, message, sessionId, original, cwd, time } = opening;
  const namedAgent = /^agent-([\w-]+)$/.exec(name)?.[1];
  const ownAgent = message?.isSidechain === true && !UUID.test(name) ? asText(message.agentId) : undefined;
  const agentId = namedAgent ?? ownAgent;

  if (agentId && sessionId) {
    return {
      sourceId: subagentSourceId(sessionId, agentId),
      time,
      cwd,
      parent: parentOf(sessionId, "subagent"),
    };
  }
  const sourceId = UUID.test(name) ? name.toLowerCase() : (sessionId ?? `${name}-${derivedId(first)}`);
  return { sourceId, time, cwd, parent: original ? parentOf(original, "fork") : undefined };
}

function parentOf(sessionId: string, relation: Parent["relation"]): Parent {
  return { session: sessionIdOf(SOURCE, sessionId), relation };
}

interface Opening {
  first: SourceRecord;
  /** The first message that is not a copy. */
  message?: SourceRecord;
  sessionId?: string;
  /** The session that the history before `message` was copied from. */
  original?: string;
  cwd?: string;
  time: number;
}

/** Reads up to the session's own first message. A fork begins when its own records do, after its original. */
function readOpening(head: Iterable<SourceRecord>, ownId: string): Opening | undefined {
  let opening: Opening | undefined;
  let ownTime: number | undefined;
  let foreign = 0;

  for (const record of head) {
    if (!isWhole(record) && !isMessage(record)) {
      if (!opening && ++foreign >= FOREIGN_RECORDS) break;
      continue;
    }
    opening ??= { first: record, time: 0 };
    opening.sessionId ??= asText(record.sessionId);
    opening.cwd ??= asText(record.cwd);

    const time = asTime(record.timestamp);
    const original = copiedFrom(record, ownId);
    if (!original) ownTime ??= time;
    opening.time = ownTime ?? time ?? (opening.time || (asTime(asRecord(record.snapshot).timestamp) ?? 0));

    if (!isMessage(record)) continue;
    if (!original) return { ...opening, message: record };
    opening.original = original;
  }
  return opening;
}
