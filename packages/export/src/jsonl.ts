import { isUtf8 } from "node:buffer";
import { hasCode, messageOf, TurnlogError } from "@turnlog/events";
import { attachedBlob, damageError, type LogReader, readBlob } from "@turnlog/log";
import { escapeControls } from "./printable.ts";
import type { ExportOptions, ExportSubject } from "./subject.ts";

const PIECE_BYTES = 1024 * 1024;

/** The first event that cites a blob. `pointer` is there for a part of its data, and absent for raw bytes. */
interface Citation {
  citedBy: number;
  pointer?: string;
}

/** The log byte for byte, so that its chain verifies, and then a line for each blob that it cites. */
export function* write({ log }: ExportSubject, options: ExportOptions): Generator<string | Uint8Array> {
  if (options.reasoning === false || options.toolOutput === false) {
    throw new TurnlogError(
      "invalid_argument",
      "A jsonl export is the whole log. To leave out reasoning or tool output, export markdown or html.",
    );
  }

  const { end, citations } = survey(log, options);
  for (let at = 0; at < end; at += PIECE_BYTES) yield log.bytes(at, Math.min(at + PIECE_BYTES, end));

  for (const [digest, citation] of citations) {
    try {
      yield blobLine(digest, citation, readBlob(log.paths, digest));
    } catch (error) {
      if (!hasCode(error, "log_damaged")) throw error;
      options.onWarning?.(
        `Session ${log.paths.id} is damaged at seq ${citation.citedBy}: ${messageOf(error)}.`,
      );
    }
  }
}

function survey(log: LogReader, { at = Number.POSITIVE_INFINITY, onWarning }: ExportOptions) {
  const citations = new Map<string, Citation>();
  let end = 0;

  for (const [entry, position] of log.scan()) {
    if (entry.seq > at) break;
    if (entry.type === "damage") {
      onWarning?.(damageError(log.paths.id, entry).message);
      end = entry.end;
      continue;
    }

    end = position.offset;
    const attached = attachedBlob(entry);
    if (attached && !citations.has(attached)) citations.set(attached, { citedBy: entry.seq });
    for (const { digest, pointer } of entry.blobs ?? []) {
      if (!citations.has(digest)) citations.set(digest, { citedBy: entry.seq, pointer });
    }
  }
  return { end, citations };
}

/** Payloads stay readable, so that a search of the file finds them. */
function blobLine(digest: string, citation: Citation, bytes: Buffer): string {
  const opening = JSON.stringify({ type: "blob", digest, ...citation }).slice(0, -1);
  if (citation.pointer !== undefined) return `${opening},"value":${escapeControls(bytes.toString())}}\n`;
  if (isUtf8(bytes)) return `${opening},"text":${escapeControls(JSON.stringify(bytes.toString()))}}\n`;
  return `${opening},"base64":"${bytes.toString("base64")}"}\n`;
}
