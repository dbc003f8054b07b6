import {
  type Attributes,
  type Context,
  context,
  type HrTime,
  metrics,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { type EventOf, type SessionEvent, type Tokens, textOf } from "@turnlog/events";
import {
  advanceCalls,
  advanceTurn,
  beforeTurn,
  type Call,
  type CallChange,
  noCalls,
} from "@turnlog/messages";
import { advanceSteps, noSteps, type Step } from "@turnlog/stats";

export interface TraceOptions {
  /** Adds the text of prompts and replies, and tools' arguments and results. */
  content?: boolean;
  /** Applied to each piece of content before it is put on a span. */
  redact?(text: string): string;
  /** By default, the context that is active when each turn opens. */
  parent?: Context;
}

interface Request {
  step: Pick<Step, "startedAt" | "endedAt" | "model" | "requestId">;
  provider?: string;
  tokens?: Tokens;
  stopReason?: string;
  text?: string;
}

interface LiveSession {
  id: string;
  subscribe(listener: (event: SessionEvent) => void): () => void;
}

/** Traces what a session records from now on, until `end`. */
export function traceSession(session: LiveSession, options: TraceOptions = {}): SessionTrace {
  return new SessionTrace(session.id, options).follow(session);
}

/** Folds one session's events into spans and metrics, with the events' own times. */
export class SessionTrace {
  readonly #id: string;
  readonly #options: TraceOptions;
  readonly #tracer = trace.getTracer("turnlog");
  readonly #turns = beforeTurn();
  readonly #steps = noSteps();
  readonly #calls = noCalls();
  /** Held until the turn closes, because usage may be revised and a span cannot be. */
  readonly #requests = new Map<object, Request>();
  readonly #reported = new Map<string, Request>();
  readonly #tools = new Map<Call, Span>();
  readonly #callContexts = new Map<string, Context>();
  #turn?: { span: Span; context: Context };
  #lastContext?: Context;
  #agent?: string;
  #time = 0;
  #unsubscribe?: () => void;

  constructor(sessionId: string, options: TraceOptions = {}) {
    this.#id = sessionId;
    this.#options = options;
  }

  /** Adds each event that the session records from now on. */
  follow(session: LiveSession): this {
    this.#unsubscribe = session.subscribe((event) => this.add(event));
    return this;
  }

  /** A trace for a subagent's session, nested under the call that spawned it. */
  subagent(sessionId: string, callId?: string): SessionTrace {
    const parent = this.#callContexts.get(callId ?? "") ?? this.#lastContext ?? this.#options.parent;
    return new SessionTrace(sessionId, { ...this.#options, parent });
  }

  add(event: SessionEvent): void {
    if (event.type === "session.started") this.#agent = event.data.agent ?? event.data.source;
    if (event.inherited) {
      if (event.type === "session.configured") advanceSteps(this.#steps, event);
      return;
    }

    if (advanceTurn(this.#turns, event)) {
      this.#closeTurn();
      this.#openTurn(event.time);
    }
    if (event.type === "usage.reported") this.#addUsage(event);
    else this.#addStep(event);
    for (const change of advanceCalls(this.#calls, event)) this.#addCall(change, event.time);

    if (event.type === "user.message") {
      this.#steps.readyAt = event.time;
      if (this.#options.content)
        this.#turn?.span.setAttribute(
          "gen_ai.input.messages",
          this.#messages("user", textOf(event.data.content)),
        );
    } else if (event.type === "turn.ended") {
      const { outcome = "completed" } = event.data;
      if (this.#turn && outcome !== "completed") fail(this.#turn.span, outcome);
      this.#time = Math.max(this.#time, event.time);
      this.#closeTurn();
    }
  }

  /** Stops following, and ends the spans that are still open. */
  end(): void {
    this.#unsubscribe?.();
    this.#closeTurn();
  }

  #openTurn(time: number): Context {
    const parent = this.#options.parent ?? context.active();
    const span = this.#start("invoke_agent", this.#agent, time, parent, { "gen_ai.agent.name": this.#agent });
    this.#time = time;
    this.#lastContext = trace.setSpan(parent, span);
    this.#turn = { span, context: this.#lastContext };
    return this.#lastContext;
  }

  #closeTurn(): void {
    for (const request of this.#requests.values()) this.#emit(request);
    for (const span of this.#tools.values()) span.end(hrTime(this.#time));
    this.#requests.clear();
    this.#tools.clear();
    this.#turn?.span
      .setAttribute("gen_ai.provider.name", this.#steps.provider ?? "unknown")
      .end(hrTime(this.#time));
    this.#turn = undefined;
  }

  #request(step: Request["step"]): Request {
    const request = this.#requests.get(step) ?? { step, provider: this.#steps.provider };
    this.#requests.set(step, request);
    this.#time = Math.max(this.#time, step.endedAt);
    return request;
  }

  #addStep(event: SessionEvent): void {
    const step = advanceSteps(this.#steps, event);
    if (!step) return;

    const request = this.#request(step);
    if (event.type !== "assistant.message") return;
    request.stopReason = event.data.stopReason ?? request.stopReason;
    if (this.#options.content) request.text = (request.text ?? "") + textOf(event.data.content);
  }

  /** Of several reports for one request, the one with the most output counts, and of those the last. */
  #addUsage(event: EventOf<"usage.reported">): void {
    const { tokens, requestId, provider, model = this.#steps.model } = event.data;
    const key = event.key ?? requestId;
    let request = key === undefined ? undefined : this.#reported.get(key);
    if (request?.tokens && request.tokens.output > tokens.output) return;

    if (!request) {
      const step = advanceSteps(this.#steps, event);
      const isTaken = !step || this.#requests.get(step)?.tokens;
      request = this.#request(
        isTaken ? { startedAt: event.time, endedAt: event.time, model, requestId } : step,
      );
    }
    request.tokens = tokens;
    request.provider = provider ?? request.provider;
    if (key !== undefined) this.#reported.set(key, request);
  }

  #addCall(change: CallChange, time: number): void {
    const { name, callId } = change.call;
    if (change.isNew) {
      const parent = this.#turn?.context ?? this.#openTurn(time);
      const span = this.#start("execute_tool", name, time, parent, {
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": callId,
      });
      this.#tools.set(change.call, span);
      this.#callContexts.set(callId, trace.setSpan(parent, span));
    }
    const span = this.#tools.get(change.call);
    if (!span || change.step === "decided") return;
    this.#time = Math.max(this.#time, time);

    if (change.step === "answered") {
      const { outcome = "ok", content = "" } = change.event.data;
      if (this.#options.content) span.setAttribute("gen_ai.tool.call.result", this.#masked(textOf(content)));
      if (outcome !== "ok") fail(span, outcome);
      span.end(hrTime(time));
      this.#tools.delete(change.call);
    } else if (this.#options.content) {
      const { args } = change.step === "asked" ? change.block : change.event.data;
      if (args !== undefined)
        span.setAttribute("gen_ai.tool.call.arguments", this.#masked(JSON.stringify(args)));
    }
  }

  #emit({ step, provider = "unknown", tokens, stopReason, text }: Request): void {
    const names = {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": provider,
      ...(step.model && { "gen_ai.request.model": step.model }),
    };
    const input = tokens && tokens.input + (tokens.cacheRead ?? 0) + (tokens.cacheWrite ?? 0);
    const parent = this.#lastContext ?? this.#options.parent ?? context.active();
    this.#start("chat", step.model, step.startedAt, parent, {
      ...names,
      "gen_ai.response.id": step.requestId,
      "gen_ai.response.finish_reasons": stopReason ? [stopReason] : undefined,
      "gen_ai.usage.input_tokens": input,
      "gen_ai.usage.output_tokens": tokens?.output,
      "gen_ai.usage.cache_read.input_tokens": tokens?.cacheRead,
      "gen_ai.usage.cache_creation.input_tokens": tokens?.cacheWrite,
      "gen_ai.usage.cache_write.input_tokens": tokens?.cacheWrite,
      "gen_ai.output.messages": text ? this.#messages("assistant", text, stopReason ?? "unknown") : undefined,
    }).end(hrTime(step.endedAt));

    const meter = metrics.getMeter("turnlog");
    meter
      .createHistogram("gen_ai.client.operation.duration", { unit: "s" })
      .record((step.endedAt - step.startedAt) / 1000, names);
    if (!tokens || input === undefined) return;
    const usage = meter.createHistogram("gen_ai.client.token.usage", { unit: "{token}" });
    usage.record(input, { ...names, "gen_ai.token.type": "input" });
    usage.record(tokens.output, { ...names, "gen_ai.token.type": "output" });
  }

  #start(
    operation: string,
    subject: string | undefined,
    time: number,
    parent: Context,
    more: Attributes,
  ): Span {
    const attributes = { "gen_ai.operation.name": operation, "gen_ai.conversation.id": this.#id, ...more };
    const kind = operation === "chat" ? SpanKind.CLIENT : SpanKind.INTERNAL;
    return this.#tracer.startSpan(
      subject ? `${operation} ${subject}` : operation,
      { kind, attributes, startTime: hrTime(time) },
      parent,
    );
  }

  #messages(role: string, text: string, finishReason?: string): string {
    return JSON.stringify([
      { role, parts: [{ type: "text", content: this.#masked(text) }], finish_reason: finishReason },
    ]);
  }

  #masked(text: string): string {
    return this.#options.redact?.(text) ?? text;
  }
}

function fail(span: Span, outcome: string): void {
  span.setAttribute("error.type", outcome).setStatus({ code: SpanStatusCode.ERROR });
}

/** The SDK would take a small plain number for a time since the process began. */
function hrTime(milliseconds: number): HrTime {
  return [Math.floor(milliseconds / 1000), Math.round((milliseconds % 1000) * 1e6)];
}
