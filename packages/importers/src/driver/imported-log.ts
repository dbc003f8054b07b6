import fs from "node:fs";
import { assertFact, type NewEvent, type SessionEvent } from "@turnlog/events";
import {
  type Header,
  LogReader,
  LogWriter,
  resumeLog,
  type SessionPaths,
  sha256,
  stageRewrite,
} from "@turnlog/log";
import type { Format, Identity, ImportedEvent } from "../format.ts";
import { CarriedEvents } from "./carried-events.ts";
import type { ImportMasker, Masking } from "./masking.ts";
import type { Chunk } from "./source-file.ts";

/** Another import may be at work on the same large file. */
export const LOCK_WAIT_MS = 120_000;

export type RewriteReason = "source_changed" | "redo";

/** The source no longer gives the events that the log holds. */
export class Diverged extends Error {}

/** A log that a translation runs into from its start. What is there is skipped; the caller holds the lock. */
export class ImportedLog {
  readonly #writer: LogWriter;
  readonly #startSeq: number;
  #old: LogReader | undefined;
  #stored: Iterator<SessionEvent, undefined> | undefined;
  /** Set in a rewrite, which readers see only once it is finished. */
  #carried: CarriedEvents | undefined;
  readonly #queue: ReturnType<ImportMasker["queue"]> | undefined;
  #time: number;

  private constructor(writer: LogWriter, time: number, startSeq: number, masking?: Masking) {
    this.#queue = masking?.masker.queue();
    this.#writer = writer;
    this.#time = time;
    this.#startSeq = startSeq;
  }

  static async open(
    paths: SessionPaths,
    format: Format,
    identity: Identity,
    rewrite?: RewriteReason,
    masking?: Masking,
  ): Promise<ImportedLog> {
    const { time, sourceId, cwd, parent } = identity;
    const plain: Header = { source: format.source, sourceId, importerVersion: format.version, cwd, parent };
    const header = masking ? { ...masking.masker.mask(plain), redacted: masking.fingerprints } : plain;
    if (!fs.existsSync(paths.log))
      return new ImportedLog(await LogWriter.stage(paths, header, time), time, -1, masking);

    using old = new LogReader(paths);
    if (!rewrite && (hasHeader(old, header, time) || hasHeader(old, plain, time))) {
      const writer = await resumeLog(paths, "drop");
      const log = new ImportedLog(writer, time, writer.head.seq, masking);
      log.#old = new LogReader(paths);
      log.#stored = translatedEvents(log.#old);
      return log;
    }

    const carried = new CarriedEvents(old.events());
    const reason =
      old.header?.data.importerVersion === format.version ? (rewrite ?? "source_changed") : "redo";
    const log = new ImportedLog(await stageRewrite(old, { reason, header, time }), time, -1, masking);
    log.#carried = carried;
    log.#appendAll(carried.captures);
    return log;
  }

  get id(): string {
    return this.#writer.paths.id;
  }

  get isChanged(): boolean {
    return this.#writer.head.seq > this.#startSeq;
  }

  /** Adds a translated event, unless an earlier import did. */
  emit(event: ImportedEvent, line: number): { seq: number; isNew: boolean } {
    const time = event.time ?? this.#time;
    this.#time = time;

    const stored = this.#stored?.next().value;
    if (stored) {
      if (stored.type !== event.type || stored.line !== line || stored.key !== event.key)
        throw new Diverged();
      return { seq: stored.seq, isNew: false };
    }

    if (this.#carried) this.#appendAll(this.#carried.before(event, line));
    // Spreading events of so many shapes is slow enough to show in a whole import.
    const { type, data, key, inherited } = event;
    const seq = this.#write({ type, data, key, inherited, time, line } as NewEvent);
    return { seq, isNew: true };
  }

  /** Adds an event that comes from no line. */
  append(event: ImportedEvent): void {
    this.#write({ ...event, time: event.time ?? this.#time });
  }

  /** `masked` is stored in place of the bytes. The digest stays theirs, so that the file is known again. */
  capture(path: string, { offset, bytes }: Chunk, masked?: Buffer, sidecar?: string): void {
    const blob = this.#writer.attach(masked ?? bytes);
    const digest = masked ? sha256(bytes) : blob;
    const data = { path, offset, length: bytes.length, digest, blob, sidecar };
    this.append({ type: "source.captured", data });
  }

  /** Says that the source has given its last event. */
  endTranslation(): void {
    if (this.#stored?.next().value) throw new Diverged();
    if (this.#carried) this.#appendAll(this.#carried.rest());
    for (const event of this.#queue?.end() ?? []) this.#writer.append(event);
  }

  flush(): Promise<void> {
    return this.#carried ? this.#writer.flush() : this.#writer.publish();
  }

  publish(): Promise<void> {
    return this.#writer.publish();
  }

  close(): Promise<void> {
    this.#old?.close();
    return this.#writer.close();
  }

  #appendAll(events: SessionEvent[]): void {
    for (const event of events) this.#write(event);
  }

  /** The seq that the event has, or will have once the masker lets it through. */
  #write(event: NewEvent): number {
    if (!this.#queue) return this.#writer.append(event).seq;
    if (event.type !== "unknown") assertFact(event);
    for (const masked of this.#queue.push(event)) this.#writer.append(masked);
    return this.#writer.head.seq + this.#queue.length;
  }
}

function hasHeader({ header: old }: LogReader, header: Header, time: number): boolean {
  const essence = ({ importerVersion, cwd, parent }: Header) =>
    JSON.stringify([importerVersion, cwd, parent]);
  return old?.time === time && essence(old.data) === essence(header);
}

function* translatedEvents(log: LogReader): Generator<SessionEvent, undefined> {
  for (const event of log.events()) {
    if (event.line !== undefined) yield event;
  }
}
