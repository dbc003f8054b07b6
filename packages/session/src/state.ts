import type { Measurement } from "@turnlog/compaction";
import { type DataOf, type EventOf, isConversation, type SessionEvent, type Tokens } from "@turnlog/events";
import {
  advanceCalls,
  advanceTurn,
  beforeTurn,
  type CallState,
  type Configuration,
  noCalls,
  type TurnState,
} from "@turnlog/messages";
import { defineProjection } from "@turnlog/projection";

/** A call of the current turn that has no result yet. */
export interface PendingCall {
  callId: string;
  name: string;
  args: unknown;
  /** Whether it began to run. If not, it may be waiting for an approval. */
  started: boolean;
  decision?: DataOf<"tool.decision">["decision"];
}

/** All that a writer must know of its session. It stays small however long the session grows. */
export interface SessionState {
  turns: TurnState;
  calls: CallState;
  /** Arguments are kept as JSON text, so that the caller may reuse the object that it gave. */
  pending: Map<string, Omit<PendingCall, "args"> & { argsJson: string }>;
  isPaused: boolean;
  steps: number;
  configuration: Configuration;
  /** Where the system prompt was last set. */
  systemSeq: number;
  /** What this session spent itself, and the last reports, which later ones may revise. */
  usage: Required<Tokens>;
  reports: Map<string, Tokens>;
  /** Undefined once the context has changed in a way that no provider has measured. */
  measured?: Measurement;
  /** Text that was streamed since the last whole reply. */
  streamed?: { text: string; requestId?: string };
  hasTitle: boolean;
  /** The seq of each event that was given an idempotency key. */
  appended: Map<string, number>;
}

/** How many requests back a revised usage report is still recognised here. SQL has no such limit. */
const REVISABLE_REPORTS = 500;

export const sessionState = defineProjection({
  name: "turnlog/session",
  version: 2,
  init: (): SessionState => ({
    turns: beforeTurn(),
    calls: noCalls(),
    pending: new Map(),
    isPaused: false,
    steps: 0,
    configuration: {},
    systemSeq: 0,
    usage: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    reports: new Map(),
    hasTitle: false,
    appended: new Map(),
  }),

  apply(state, event) {
    if (event.idempotencyKey !== undefined) state.appended.set(event.idempotencyKey, event.seq);
    if (isConversation(event) && event.type !== "usage.reported")
      state.isPaused = event.type === "turn.paused";

    const opened = advanceTurn(state.turns, event);
    if (opened) state.steps = 0;
    if (opened || event.type === "turn.ended") {
      state.pending.clear();
      state.calls.open.clear();
      state.streamed = undefined;
    }
    trackCalls(state, event);
    trackRest(state, event);
  },
});

function trackCalls({ calls, pending }: SessionState, event: SessionEvent): void {
  for (const change of advanceCalls(calls, event)) {
    const { callId, name, started } = change.call;
    const known = pending.get(callId);

    if (change.step === "answered") {
      pending.delete(callId);
    } else if (change.step === "decided") {
      if (known) known.decision = change.event.data.decision;
    } else if (change.isNew) {
      const { args = {} } = change.step === "asked" ? change.block : change.event.data;
      pending.set(callId, { callId, name, started, argsJson: JSON.stringify(args) });
    } else if (known) {
      known.started = started;
    }
  }
}

function trackRest(state: SessionState, event: SessionEvent): void {
  switch (event.type) {
    case "step.started":
      state.steps++;
      state.streamed = undefined;
      break;
    case "assistant.chunk":
      if ((event.data.kind ?? "text") !== "text") break;
      state.streamed ??= { text: "", requestId: event.data.requestId };
      state.streamed.text += event.data.deltas.join("");
      break;
    case "assistant.message":
      state.streamed = undefined;
      break;
    case "usage.reported":
      trackUsage(state, event);
      break;
    case "context.set":
      state.measured = undefined;
      break;
    case "session.configured":
      Object.assign(state.configuration, JSON.parse(JSON.stringify(event.data)));
      if (event.data.system !== undefined) state.systemSeq = event.seq;
      break;
    case "log.damaged":
      // A lost line may have been a `tool.call`. A torn one was never acknowledged, so its tool never ran.
      if (event.data.reason !== "torn tail") for (const call of state.pending.values()) call.started = true;
      break;
    case "title.set":
      state.hasTitle = true;
      break;
  }
}

function trackUsage(state: SessionState, { seq, key, inherited, data }: EventOf<"usage.reported">): void {
  if (inherited) return;
  const { usage, reports } = state;
  const earlier = key === undefined ? undefined : reports.get(key);
  if (earlier && earlier.output > data.tokens.output) return;

  let total = 0;
  for (const kind of ["input", "output", "cacheRead", "cacheWrite"] as const) {
    usage[kind] += (data.tokens[kind] ?? 0) - (earlier?.[kind] ?? 0);
    total += data.tokens[kind] ?? 0;
  }
  if (data.purpose === undefined) state.measured = { seq, tokens: total };

  if (key !== undefined) reports.set(key, { ...data.tokens });
  if (reports.size > REVISABLE_REPORTS) reports.delete(reports.keys().next().value ?? "");
}
