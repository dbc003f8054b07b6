import { type Context, type Span, trace } from "@opentelemetry/api";
import { type EventOf, type SessionEvent, textOf } from "@turnlog/events";
import { advanceCalls, type Call, noCalls } from "@turnlog/messages";
import type { Ownership } from "./ownership.ts";
import { endSpan, type Signals } from "./signals.ts";
import type { TurnSpan } from "./turn-span.ts";

/** A call with no result yet. Its place is that of the reply that asked for it, until it begins to run. */
interface OpenCall {
  seq: number;
  time: number;
  args: unknown;
  turn: TurnSpan;
  span?: Span;
}

/** The `execute_tool` spans of one session. */
export class ToolSpans {
  readonly #signals: Signals;
  readonly #ownership: Ownership;
  readonly #calls = noCalls();
  readonly #open = new Map<Call, OpenCall>();

  constructor(signals: Signals, ownership: Ownership) {
    this.#signals = signals;
    this.#ownership = ownership;
  }

  add(event: SessionEvent, turn: TurnSpan): void {
    const { seq, time } = event;
    for (const change of advanceCalls(this.#calls, event)) {
      const { call } = change;
      const known = this.#open.get(call);

      if (change.step === "asked" && change.isNew) {
        this.#open.set(call, { seq, time, args: change.block.args, turn });
      } else if (change.step === "started") {
        const open = { turn, ...known, seq, time, args: change.event.data.args ?? known?.args };
        this.#open.set(call, open);
        this.#span(call, open);
      } else if (change.step === "answered" && known) {
        this.#answer(call, known, change.event);
      }
    }
  }

  /** Takes over a call that was asked for before tracing began. */
  expect({ callId, name, args }: ExpectedCall, { seq, time }: SessionEvent, turn: TurnSpan): void {
    const call = { seq, callId, name, started: false };
    this.#calls.open.set(callId, call);
    this.#open.set(call, { seq, time, args, turn });
  }

  /** The context under an open call. */
  contextOf(callId: string): Context | undefined {
    const call = this.#calls.open.get(callId);
    const open = call && this.#open.get(call);
    const span = open && this.#span(call, open);
    return span && trace.setSpan(open.turn.context(), span);
  }

  /** Forgets the calls that have not begun: their spans are left to whoever runs them. */
  handOver(): void {
    for (const [call, { span }] of this.#open) if (!span) this.#open.delete(call);
  }

  /** A call without a result lasts to the end of its turn. */
  end(): void {
    for (const [call, open] of this.#open) {
      const span = this.#span(call, open)?.setAttribute("turnlog.outcome", "unanswered");
      if (span) endSpan(span, Math.max(open.time, open.turn.endedAt));
    }
    this.#open.clear();
    this.#calls.open.clear();
  }

  #answer(call: Call, open: OpenCall, { time, data }: EventOf<"tool.result">): void {
    this.#open.delete(call);
    const span = this.#span(call, open);
    if (!span) return;

    const { outcome = "ok", content } = data;
    span.setAttribute("turnlog.outcome", outcome);
    if (this.#signals.wantsContent && content !== undefined) {
      this.#signals.setContent(span, "gen_ai.tool.call.result", textOf(content));
    }
    // The time of a result that crash repair wrote says nothing about the tool.
    const isTimed = outcome !== "unknown" && outcome !== "not_started";
    endSpan(span, isTimed ? Math.max(open.time, time) : open.time, outcome === "ok" ? undefined : outcome);
  }

  #span({ callId, name }: Call, open: OpenCall): Span | undefined {
    if (open.span || !this.#ownership.ownsCall(open.seq, callId)) return open.span;

    open.span = this.#signals.startSpan(["execute_tool", name], open.time, open.turn.context(), {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.call.id": callId,
    });
    this.#signals.setContent(open.span, "gen_ai.tool.call.arguments", open.args);
    return open.span;
  }
}

export interface ExpectedCall {
  callId: string;
  name: string;
  args: unknown;
}
