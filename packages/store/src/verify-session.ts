import { hasCode, messageOf } from "@turnlog/events";
import { type LogReport, type Problem, repairLog, type SessionPaths, verifyLog } from "@turnlog/log";

export interface VerifyReport extends LogReport {
  /** What a repair has just set aside. `problems` is what is still wrong. */
  repaired: Problem[];
}

/** A log that cannot be read or repaired is a problem of its own report, and holds up no other. */
export async function verifySession(paths: SessionPaths, repair: boolean): Promise<VerifyReport> {
  const blank = {
    session: paths.id,
    logId: "",
    headSeq: -1,
    headHash: "",
    events: 0,
    unknownEvents: 0,
    rewrites: [],
  };
  let found: LogReport = { ...blank, problems: [] };
  try {
    found = await verifyLog(paths);
    if (!repair || found.problems.length === 0) return { ...found, repaired: [] };

    await repairLog(paths);
    return { ...(await verifyLog(paths)), repaired: found.problems };
  } catch (error) {
    if (!hasCode(error, "format_too_new", "session_locked", "EACCES")) throw error;
    return { ...found, problems: [...found.problems, { seq: 0, reason: messageOf(error) }], repaired: [] };
  }
}
