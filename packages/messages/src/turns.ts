import { isPrompt, type SessionEvent } from "@turnlog/events";

/**
 * Where a session is among its turns. `turn.started` opens a turn that lasts until `turn.ended`. Without
 * those markers each prompt opens one: it is `prompted` until something answers, and then `implicit`.
 */
export interface TurnState {
  /** From 1; 0 before the first. */
  turn: number;
  phase: "prompted" | "implicit" | "explicit" | "ended";
}

/** The state just before turn number `turn` opens. */
export function beforeTurn(turn = 1): TurnState {
  return { turn: turn - 1, phase: "ended" };
}

/** Moves `state` past the event, and tells whether that opened a turn. */
export function advanceTurn(state: TurnState, event: SessionEvent): boolean {
  const before = state.turn;

  if (event.type === "turn.started") {
    if (state.phase !== "prompted") state.turn++;
    state.phase = "explicit";
  } else if (event.type === "turn.ended") {
    state.phase = "ended";
  } else if (isPrompt(event) && state.phase !== "explicit") {
    state.turn++;
    state.phase = "prompted";
  } else if (isAgentWork(event) && (state.turn === 0 || state.phase === "prompted")) {
    state.turn ||= 1;
    state.phase = "implicit";
  }
  return state.turn > before;
}

function isAgentWork({ type }: SessionEvent): boolean {
  return type.startsWith("assistant.") || type.startsWith("tool.") || type === "step.started";
}
