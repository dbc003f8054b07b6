import { newId, type Parent } from "@turnlog/events";
import { type Layout, LogWriter, lockSession } from "@turnlog/log";
import { Session } from "./session.ts";

export interface CreateOptions {
  /** The project's folder. */
  cwd?: string;
  /** The name of the agent that runs the session. */
  agent?: string;
  metadata?: Record<string, unknown>;
  parent?: Parent;
  /** When the session began, in epoch milliseconds. By default, now. */
  time?: number;
}

export async function createSession(layout: Layout, options: CreateOptions): Promise<Session> {
  const { cwd, agent, metadata, parent, time } = options;
  const paths = layout.session(newId());
  const lock = await lockSession(paths);
  try {
    const writer = await LogWriter.stage(paths, { source: "turnlog", cwd, agent, metadata, parent }, time);
    await writer.publish();
    return new Session(lock, writer);
  } catch (error) {
    lock.release();
    throw error;
  }
}
