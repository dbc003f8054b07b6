import { type CutTarget, findCut, forkEvents } from "@turnlog/checkpoints";
import { isId, type NewEvent, newId, type Parent, TurnlogError } from "@turnlog/events";
import {
  damageError,
  type FileLock,
  type Header,
  type Layout,
  LogReader,
  LogWriter,
  lockSession,
  resumeLog,
  type SessionPaths,
} from "@turnlog/log";
import { readContext } from "@turnlog/messages";
import { runProjection } from "@turnlog/projection";
import { repairAfterCrash } from "./closing.ts";
import type { CreateOptions } from "./options.ts";
import { importedError, Recorder } from "./recorder.ts";
import { type Host, Session } from "./session.ts";
import { type SessionState, sessionState } from "./state.ts";

const RECORDED = "turnlog";

/** The session appears whole, with `inherited` in it, or not at all. */
export function createSession(
  layout: Layout,
  host: Host,
  options: CreateOptions,
  inherited: Iterable<NewEvent> = [],
): Promise<Session> {
  const { cwd, agent, metadata, parent, time, id = newId() } = options;
  if (typeof id !== "string" || !isId(id))
    throw new TurnlogError("invalid_argument", "A session id has the 26 characters of a ULID.");
  const paths = layout.session(id);

  return underLock(paths, async (lock, undo) => {
    if (layout.has(id))
      throw new TurnlogError("invalid_argument", `Session ${id} exists. Resume it instead.`);
    const masker = await host.loadMasker?.();
    const header = { source: RECORDED, cwd, agent, metadata, parent };
    const masked = masker?.mask({ type: "x.header", data: header }).data as Header | undefined;
    const writer = await LogWriter.stage(paths, masked ?? header, time);
    undo.push(writer);
    const state = sessionState.init();
    for (const event of inherited) {
      const events = masker ? [...masker.release(event.type), masker.mask(event)] : [event];
      for (const each of events) sessionState.apply(state, writer.append(each));
      if (writer.isFull) await writer.flush();
    }
    await writer.publish();
    return new Session(new Recorder(lock, writer, state, host.warn, false, masker), host, cwd);
  });
}

export async function forkSession(
  layout: Layout,
  host: Host,
  id: string,
  target: CutTarget,
): Promise<Session> {
  using log = new LogReader(layout.session(id));
  const seq = findCut(log, target);
  const parent: Parent = { session: id, relation: "fork", logId: log.logId, seq };
  const { cwd, agent, metadata } = log.header?.data ?? {};
  return await createSession(layout, host, { cwd, agent, metadata, parent }, forkEvents(log, seq));
}

export interface ResumeOptions {
  /** Opens an imported session too. It then takes only titles, checkpoints and `x.*` events. */
  notesOnImported?: boolean;
  /** False leaves open calls as they are, for a framework that finishes them itself. */
  repair?: boolean;
}

/** Takes the lock, and finishes what a crash left open. Damage is refused before any byte is changed. */
export function resumeSession(
  paths: SessionPaths,
  host: Host,
  options: ResumeOptions = {},
): Promise<Session> {
  if (typeof (options.repair ?? true) !== "boolean") {
    throw new TurnlogError("invalid_argument", 'The option "repair" is true or false.');
  }

  return underLock(paths, async (lock, undo) => {
    using before = new LogReader(paths);
    const { source = RECORDED, cwd } = before.header?.data ?? {};
    const isImported = source !== RECORDED;
    if (isImported && !options.notesOnImported) throw importedError(paths.id);
    let state = readState(before);
    if (before.tailLength > 0 && !isImported) readContext(before);

    const writer = await resumeLog(paths, isImported ? "drop" : "keep");
    undo.push(writer);
    if (before.tailLength > 0) {
      using mended = new LogReader(paths);
      state = readState(mended);
    }

    const recorder = new Recorder(lock, writer, state, host.warn, isImported, await host.loadMasker?.());
    const session = new Session(recorder, host, cwd);
    if (isImported || options.repair === false) return session;

    await session.context();
    for (const event of repairAfterCrash(state)) recorder.append(event);
    await recorder.flush();
    return session;
  });
}

function readState(log: LogReader): SessionState {
  const { state, damage } = runProjection(log, sessionState);
  if (damage[0]) throw damageError(log.paths.id, damage[0]);
  return state;
}

/** On success the session owns the lock. On failure, the writers in `undo` are closed and the lock is let go. */
async function underLock(
  paths: SessionPaths,
  open: (lock: FileLock, undo: LogWriter[]) => Promise<Session>,
): Promise<Session> {
  const lock = await lockSession(paths);
  const undo: LogWriter[] = [];
  try {
    return await open(lock, undo);
  } catch (error) {
    for (const writer of undo) await writer.close();
    lock.release();
    throw error;
  }
}
