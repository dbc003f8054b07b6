import {
  excerpt,
  isConversation,
  isJump,
  isPrompt,
  TurnlogError,
  type TurnOutcome,
  textOf,
} from "@turnlog/events";
import type { LogReader } from "@turnlog/log";
import { advanceCalls, advanceTurn, beforeTurn, noCalls, rewoundRanges } from "@turnlog/messages";
import { defineProjection, runProjection } from "@turnlog/projection";

export interface OutlineTurn {
  turn: number;
  seq: number;
  /** Its last message, result or marker: the context there is the one that the turn left. */
  lastSeq: number;
  /** The last seq before the next turn opens. */
  endSeq: number;
  time: number;
  /** The start of the prompt. */
  prompt: string;
  /** The start of the turn's last reply. */
  answer: string;
  /** In order of first use. */
  tools: { name: string; calls: number }[];
  /** Null while the turn is open. */
  outcome: TurnOutcome | null;
  inherited: boolean;
  rewound: boolean;
}

const EXCERPT_LENGTH = 200;

const outline = defineProjection({
  name: "turnlog/outline",
  version: 2,
  init: () => ({ turns: [] as OutlineTurn[], position: beforeTurn(), calls: noCalls(), hasJumps: false }),
  apply(state, event) {
    if (advanceTurn(state.position, event)) {
      const { seq, time, inherited = false } = event;
      const blank = { prompt: "", answer: "", tools: [], outcome: null, inherited, rewound: false };
      state.turns.push({ turn: state.position.turn, seq, lastSeq: seq, endSeq: seq, time, ...blank });
    }
    const turn = state.turns.at(-1);
    if (!turn) return;

    turn.endSeq = event.seq;
    if (turn.outcome === null && isConversation(event)) turn.lastSeq = event.seq;
    if (isPrompt(event)) turn.prompt ||= excerpt(textOf(event.data.content), EXCERPT_LENGTH);
    if (event.type === "assistant.message") {
      turn.answer = excerpt(textOf(event.data.content), EXCERPT_LENGTH) || turn.answer;
    }
    if (event.type === "turn.ended") turn.outcome ??= event.data.outcome ?? "completed";
    if (event.type === "context.set") state.hasJumps ||= isJump(event.data);

    for (const { call, isNew } of advanceCalls(state.calls, event)) {
      if (!isNew) continue;
      const tool = turn.tools.find(({ name }) => name === call.name);
      if (tool) tool.calls++;
      else turn.tools.push({ name: call.name, calls: 1 });
    }
  },
});

/** A line for each turn, from the cache and what the log has gained since. */
export function readOutline(log: LogReader): OutlineTurn[] {
  const { turns, hasJumps } = runProjection(log, outline).state;
  const rewound = hasJumps ? rewoundRanges(log) : [];
  for (const turn of turns) turn.rewound = rewound.some(({ from, to }) => from <= turn.seq && turn.seq <= to);
  return turns;
}

export function findTurn(log: LogReader, turn: number): OutlineTurn {
  const turns = readOutline(log);
  const found = turns[turn - 1];
  if (found) return found;
  const has = turns.length === 1 ? "1 turn" : `${turns.length} turns`;
  throw new TurnlogError("invalid_argument", `Session ${log.paths.id} has no turn ${turn}. It has ${has}.`);
}
