import { type EventOf, isPrompt, type SessionEvent, type ToolUseBlock, toolUsesOf } from "@turnlog/events";

/** A tool call. `seq` and `callId` together name it within its session. */
export interface Call {
  /** The event that first told of it: the reply that asked for it, or a bare `tool.call`. */
  seq: number;
  callId: string;
  name: string;
  /** Whether a `tool.call` says that it began to run. */
  started: boolean;
}

export interface CallState {
  /** Calls with no result yet. A `callId` is unique only among these. */
  open: Map<string, Call>;
  /** Calls of this step that no reply has asked for. Some recorders log the reply after its tools ran. */
  unasked: Map<string, Call>;
}

/** What an event did to a call. With `isNew`, this is the first that is heard of the call. */
export type CallChange = { call: Call; isNew: boolean } & (
  | { step: "asked"; block: ToolUseBlock }
  | { step: "started"; event: EventOf<"tool.call"> }
  | { step: "decided"; event: EventOf<"tool.decision"> }
  | { step: "answered"; event: EventOf<"tool.result"> }
);

export function noCalls(): CallState {
  return { open: new Map(), unasked: new Map() };
}

export function callName({ seq, callId }: Call): string {
  return `${seq}/${callId}`;
}

/** Pairs requests, runs, decisions and results. Every view that needs pairs gets them here. */
export function advanceCalls(state: CallState, event: SessionEvent): CallChange[] {
  switch (event.type) {
    case "assistant.message":
      return toolUsesOf(event.data.content).map((block) => ask(state, block, event.seq));

    case "tool.call":
      return [start(state, event)];

    case "tool.decision": {
      const call = state.open.get(event.data.callId);
      return call ? [{ step: "decided", call, event, isNew: false }] : [];
    }

    case "tool.result": {
      const call = state.open.get(event.data.callId);
      state.open.delete(event.data.callId);
      return call ? [{ step: "answered", call, event, isNew: false }] : [];
    }

    default:
      if (state.unasked.size > 0 && (event.type === "step.started" || isPrompt(event))) state.unasked.clear();
      return [];
  }
}

function ask(state: CallState, block: ToolUseBlock, seq: number): CallChange {
  const { callId, name } = block;
  const early = state.unasked.get(callId);
  state.unasked.delete(callId);
  if (early?.name === name) return { step: "asked", call: early, block, isNew: false };

  const call = { seq, callId, name, started: false };
  state.open.set(callId, call);
  return { step: "asked", call, block, isNew: true };
}

function start(state: CallState, event: EventOf<"tool.call">): CallChange {
  const { callId, name, requestId } = event.data;
  const asked = state.open.get(callId);
  if (asked && !asked.started) {
    asked.started = true;
    return { step: "started", call: asked, event, isNew: false };
  }

  const call = { seq: event.seq, callId, name, started: true };
  state.open.set(callId, call);
  if (requestId === undefined) state.unasked.set(callId, call);
  return { step: "started", call, event, isNew: true };
}
