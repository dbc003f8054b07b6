import fs from "node:fs";
import { MAX_LINE_BYTES } from "@turnlog/events";
import { compressBlob, writeBlobs } from "./blobs.ts";
import { computedHash, sha256, storedHash } from "./chain.ts";
import { damageError } from "./damage.ts";
import type { SessionPaths } from "./layout.ts";
import { LogReader } from "./log-reader.ts";
import { LogWriter } from "./log-writer.ts";

/**
 * Opens a log for appending; the caller holds the session's lock. A torn tail is first set aside in a blob,
 * or dropped where the caller is about to write the same events again.
 */
export async function resumeLog(paths: SessionPaths, tornTail: "keep" | "drop" = "keep"): Promise<LogWriter> {
  using log = new LogReader(paths);
  const { position, damage } = log.head();
  if (damage) throw damageError(paths.id, damage);
  if (!log.header || log.tailLength > MAX_LINE_BYTES) {
    const reason = log.header ? "the last line is too long" : "the first line is no session.started";
    throw damageError(paths.id, { type: "damage", seq: log.header ? position.seq + 1 : 0, start: 0, end: 0, reason });
  }

  const head = { ...position, offset: log.length, logId: log.logId };
  if (log.tailLength === 0) return new LogWriter(paths, head);

  const tail = log.bytes(log.length, log.length + log.tailLength);
  if (storedHash(tail) === computedHash(tail, position.hash)) {
    fs.appendFileSync(paths.log, "\n");
    return resumeLog(paths, tornTail);
  }

  const blob = sha256(tail);
  if (tornTail === "keep") await writeBlobs(paths, new Map([[blob, compressBlob(tail)]]));
  fs.truncateSync(paths.log, log.length);

  const writer = new LogWriter(paths, head);
  if (tornTail === "keep") {
    writer.append({ type: "log.damaged", data: { reason: "torn tail", length: tail.length, blob } });
  }
  return writer;
}
