import type { SessionEvent } from "@turnlog/events";
import { beforeTurn, type CallState, noCalls, type ToolRule, type TurnState } from "@turnlog/messages";
import { noSteps, type Pricer, type StepState } from "@turnlog/stats";
import type { Titles } from "@turnlog/titles";
import type { Counted, CountedTable, Tables, TextKind } from "../tables.ts";
import type { RowWriter } from "./row-writer.ts";

/** What the indexer remembers of a session between catch-ups. Numbers named `row` are row ids. */
export interface Fold {
  turns: TurnState;
  calls: CallState;
  steps: StepState;
  titles: Titles;
  damagedRanges: number;
  turn?: {
    row: number;
    hasKey: boolean;
    hasPrompt: boolean;
    hasModel: boolean;
    endedAt: number;
    isOver: boolean;
  };
  /** By `callName`, until the result comes. */
  callRows: Map<string, { row: number; key: string | null; startedAt?: number }>;
  /** By the step's seq, and by request: both since the last prompt. */
  stepRows: Map<number, { row: number; hasKey: boolean }>;
  replyRows: Map<string, number>;
  /** Calls of the last step, while its model is still unknown. */
  callsWithoutModel: number[];
}

export function emptyFold(): Fold {
  const rows = { callRows: new Map(), stepRows: new Map(), replyRows: new Map() };
  return {
    turns: beforeTurn(),
    calls: noCalls(),
    steps: noSteps(),
    titles: {},
    damagedRanges: 0,
    callsWithoutModel: [],
    ...rows,
  };
}

/** All that indexing an event needs. */
export interface Indexing {
  rows: RowWriter;
  session: number;
  sessionId: string;
  fold: Fold;
  price: Pricer;
  toolRules: Record<string, ToolRule>;
}

/** Adds a row at the event's place. A copy with no key cannot be matched to its original, and never counts. */
export function addCounted<Table extends CountedTable>(
  { rows, session, fold }: Indexing,
  table: Table,
  event: SessionEvent,
  key: string | null,
  fields: Partial<Tables[Table]>,
): number {
  const inherited = event.inherited ? 1 : 0;
  const owner = key !== null || !inherited ? 1 : 0;
  const { seq, time } = event;
  const place: Partial<Counted> = {
    session,
    seq,
    turn: fold.turns.turn || null,
    time_ms: time,
    first_seq: seq,
    changed_seq: seq,
    key,
    inherited,
    owner,
  };
  rows.touch(table, key);
  return rows.insert(table, Object.assign(place, fields));
}

/** Gives a row the key that came only with a later event. */
export function setKey({ rows }: Indexing, table: CountedTable, row: number, key: string): void {
  rows.update(table, row, { key, owner: 1, best: null });
  rows.touch(table, key);
}

export function addText(
  indexing: Indexing,
  event: SessionEvent,
  key: string | null,
  kind: TextKind,
  text: string,
): void {
  if (text !== "") indexing.rows.addText(addCounted(indexing, "text_rows", event, key, { kind }), text);
}
