import { type Fact, type Marks, type SessionEvent, TurnlogError } from "@turnlog/events";
import type { FileLock, LogWriter } from "@turnlog/log";
import { assertDelta, type Delta, DeltaPacker } from "./delta-packer.ts";
import { keyFor } from "./keys.ts";

/** An event to record. `time` is in epoch milliseconds, and defaults to now. */
export type EventInput = Fact & Pick<Marks, "idempotencyKey"> & { time?: number };

/** A session that is open for writing. It holds the session's lock until it is closed. */
export class Session implements AsyncDisposable {
  readonly id: string;
  readonly #lock: FileLock;
  readonly #writer: LogWriter;
  readonly #deltas = new DeltaPacker();

  constructor(lock: FileLock, writer: LogWriter) {
    this.id = writer.paths.id;
    this.#lock = lock;
    this.#writer = writer;
  }

  append(event: EventInput): SessionEvent {
    if (event.type === "session.started")
      throw new TurnlogError("invalid_event", "A session starts only once.");
    this.#endRun();
    return this.#writer.append({ ...event, key: keyFor(event, this.id) });
  }

  delta(delta: Delta): void {
    assertDelta(delta);
    if (!this.#deltas.fits(delta)) this.#endRun();
    this.#deltas.add(delta);
  }

  async flush(): Promise<void> {
    this.#endRun();
    await this.#writer.flush();
  }

  async close(): Promise<void> {
    if (!this.#writer.isClosed) await this.flush();
    await this.#writer.close();
    this.#lock.release();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #endRun(): void {
    const chunk = this.#deltas.take();
    if (chunk) this.#writer.append(chunk);
  }
}
