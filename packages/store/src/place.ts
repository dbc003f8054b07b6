import { TurnlogError } from "@turnlog/events";
import type { LogReader } from "@turnlog/log";
import { type OutlineTurn, readOutline } from "@turnlog/outline";

export interface Place {
  /** Through this seq. */
  at?: number;
  /** This turn, counted from 1. */
  turn?: number;
}

/** The stretch of a log that a place means. With neither field given, that is all of it. */
export function locate(log: LogReader, { at, turn }: Place): { start?: OutlineTurn; to?: number } {
  assertCount("A seq", at, 0);
  assertCount("A turn", turn, 1);
  if (turn === undefined) return { to: at };

  const turns = readOutline(log);
  const start = turns[turn - 1];
  if (start) return { start, to: Math.min(start.endSeq, at ?? start.endSeq) };
  const has = turns.length === 1 ? "1 turn" : `${turns.length} turns`;
  throw new TurnlogError("invalid_argument", `Session ${log.paths.id} has no turn ${turn}. It has ${has}.`);
}

function assertCount(name: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least)) return;
  throw new TurnlogError(
    "invalid_argument",
    `${name} must be a whole number from ${least} on, not ${value}.`,
  );
}
