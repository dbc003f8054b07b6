import type { LogReader } from "@turnlog/log";
import { rewoundRanges } from "./context-plan.ts";
import { Transcriber } from "./transcriber.ts";
import type { TranscriptEntry } from "./transcript-entry.ts";

export interface TranscriptRange {
  /** Where to begin: the seq at which a turn opens, and that turn's number. */
  start?: { seq: number; turn: number };
  /** The last seq to tell. */
  to?: number;
  deltas?: boolean;
}

/** What happened, in order. Damage is told where it lies, and reading goes on. */
export function* readTranscript(log: LogReader, range: TranscriptRange = {}): Generator<TranscriptEntry> {
  const { start, to, deltas } = range;
  const transcriber = new Transcriber({ firstTurn: start?.turn, rewound: rewoundRanges(log), deltas });
  for (const entry of log.between(start?.seq ?? 0, to)) yield* transcriber.push(entry);
  yield* transcriber.finish();
}
