import fs from "node:fs";
import { join } from "node:path";
import type { SerializerProtocol } from "@langchain/langgraph-checkpoint";
import { isId, TurnlogError } from "@turnlog/events";
import { Layout, LogReader, sha256 } from "@turnlog/log";
import type { Session, Store } from "@turnlog/store";
import { Codec } from "./codec.ts";
import { Thread } from "./thread.ts";

const MAX_THREADS = 32;
const IDLE_MS = 1000;

interface Slot {
  codec: Codec;
  queue: Promise<unknown>;
  session?: Session;
  idle?: NodeJS.Timeout;
}

export function sessionIdOf(threadId: string): string {
  return `0${sha256(`langgraph:${threadId}`).slice(0, 25).toUpperCase()}`;
}

/** The threads in use. Work on one takes turns, and its lock is let go once it is idle. */
export class Threads {
  readonly #store: Store;
  readonly #layout: Layout;
  readonly #serde: SerializerProtocol;
  readonly #slots = new Map<string, Slot>();

  constructor(store: Store, serde: SerializerProtocol) {
    this.#store = store;
    this.#layout = new Layout(store.dir);
    this.#serde = serde;
  }

  *ids(): Generator<string> {
    const folder = join(this.#store.dir, "sessions");
    for (const id of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
      if (!isId(id) || !this.#layout.has(id)) continue;
      using log = new LogReader(this.#layout.session(id));
      const threadId = log.header?.data.metadata?.threadId;
      if (typeof threadId === "string" && sessionIdOf(threadId) === id) yield threadId;
    }
  }

  read(threadId: string): Promise<Codec> {
    return this.#inTurn(threadId, async (slot, id) => {
      if (!slot.session) this.#catchUp(slot, id);
      return slot.codec;
    });
  }

  write(threadId: string, work: (codec: Codec, session: Session) => Promise<void>): Promise<void> {
    return this.#inTurn(threadId, async (slot, id) => {
      try {
        if (!slot.session) {
          slot.session = this.#layout.has(id)
            ? await this.#store.resume(id, { repair: false })
            : await this.#store.create({
                id,
                agent: "langgraph",
                cwd: process.cwd(),
                metadata: { threadId },
              });
          this.#catchUp(slot, id);
          slot.session.subscribe((event) => slot.codec.thread.apply(event));
        }
        await work(slot.codec, slot.session);
        await slot.session.flush();
      } catch (error) {
        await this.#release(slot);
        slot.codec = new Codec(new Thread(), this.#serde);
        throw error;
      }
      clearTimeout(slot.idle);
      slot.idle = setTimeout(() => this.#enqueue(slot, () => this.#release(slot)), IDLE_MS).unref();
    });
  }

  delete(threadId: string): Promise<void> {
    return this.#inTurn(threadId, async (slot, id) => {
      await this.#release(slot);
      if (!this.#layout.has(id)) return;
      const refused = (await this.#store.remove([id])).find(({ refusal }) => refusal);
      if (refused?.refusal) throw new TurnlogError("session_locked", refused.refusal);
      this.#catchUp(slot, id);
    });
  }

  #inTurn<Result>(threadId: string, work: (slot: Slot, id: string) => Promise<Result>): Promise<Result> {
    const slot = this.#slots.get(threadId) ?? {
      codec: new Codec(new Thread(), this.#serde),
      queue: Promise.resolve(),
    };
    this.#slots.delete(threadId);
    this.#slots.set(threadId, slot);

    for (const [oldId, old] of [...this.#slots].slice(0, -MAX_THREADS)) {
      void this.#enqueue(old, () => this.#release(old));
      const { queue } = old;
      void queue.then(() => old.queue === queue && !old.session && this.#slots.delete(oldId));
    }
    return this.#enqueue(slot, () => work(slot, sessionIdOf(threadId)));
  }

  #enqueue<Result>(slot: Slot, work: () => Promise<Result>): Promise<Result> {
    const result = slot.queue.then(work);
    slot.queue = result.catch(() => undefined);
    return result;
  }

  async #release(slot: Slot): Promise<void> {
    clearTimeout(slot.idle);
    await slot.session?.close();
    slot.session = undefined;
  }

  /** Another process may have added to the log, rewritten it or deleted it. */
  #catchUp(slot: Slot, id: string): void {
    using log = this.#layout.has(id) ? new LogReader(this.#layout.session(id)) : undefined;
    if (log?.logId !== slot.codec.thread.logId) slot.codec = new Codec(new Thread(), this.#serde);
    const { thread } = slot.codec;
    for (const event of log?.events(thread.seq + 1) ?? []) thread.apply(event);
  }
}
