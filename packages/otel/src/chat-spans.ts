import { type Attributes, type Context, trace } from "@opentelemetry/api";
import type { EventOf, SessionEvent, Tokens } from "@turnlog/events";
import { advanceSteps, noSteps, type Step } from "@turnlog/stats";
import type { Ownership } from "./ownership.ts";
import { partsOf } from "./parts.ts";
import { endSpan, type Signals } from "./signals.ts";
import type { TurnSpan } from "./turn-span.ts";

/** Where a span belongs. A request beside the conversation may come before any turn. */
type Place = Pick<TurnSpan, "isOwn" | "context">;

interface Request {
  /** Unset where the log has a request's usage alone, and so does not say how long it took. */
  step?: Step;
  time: number;
  place: Place;
  isOwn: boolean;
  hasReport: boolean;
  /** Set once a whole reply has come. */
  reply?: { model?: string; stopReason?: string; parts: object[] };
  requestId?: string;
  model?: string;
  provider?: string;
  purpose?: string;
  tokens?: Tokens;
  errorType?: string;
  /** Set once its span has ended. */
  sent?: Context;
}

/** The `chat` spans of one session, and their metrics. They wait for `send`: usage may be revised, a span cannot. */
export class ChatSpans {
  readonly #signals: Signals;
  readonly #ownership: Ownership;
  readonly #steps = noSteps();
  readonly #byStep = new WeakMap<Step, Request>();
  readonly #byKey = new Map<string, Request>();
  readonly #waiting: Request[] = [];

  constructor(
    signals: Signals,
    ownership: Ownership,
    { model, provider }: Pick<Request, "model" | "provider">,
  ) {
    this.#signals = signals;
    this.#ownership = ownership;
    Object.assign(this.#steps, { model, provider });
  }

  add(event: SessionEvent, place: Place): void {
    if (event.type === "usage.reported") {
      this.#addUsage(event, place);
      return;
    }
    if (event.type === "turn.ended") this.#blame(event);

    const step = advanceSteps(this.#steps, event);
    const request = step && (this.#byStep.get(step) ?? this.#open(event, place, step));
    if (!request || request.sent || event.type !== "assistant.message") return;

    request.reply ??= { parts: [] };
    request.reply.model = event.data.model ?? request.reply.model;
    request.reply.stopReason = event.data.stopReason ?? request.reply.stopReason;
    if (this.#signals.wantsContent) request.reply.parts.push(...partsOf(event.data.content));
    if (!request.hasReport) request.isOwn ||= this.#ownership.ownsReply(event.seq);
  }

  send(): void {
    for (const request of this.#waiting.splice(0)) if (request.isOwn) this.#send(request);
  }

  /** Keeps only the last `count` requests open to revision. */
  forgetAllBut(count: number): void {
    for (const key of this.#byKey.keys()) {
      if (this.#byKey.size <= count) return;
      this.#byKey.delete(key);
    }
  }

  #open({ time }: SessionEvent, place: Place, step?: Step): Request {
    const { model, provider } = this.#steps;
    const request = {
      step,
      time,
      place,
      isOwn: place.isOwn,
      hasReport: false,
      provider,
      ...(!step && { model }),
    };
    this.#waiting.push(request);
    if (step) this.#byStep.set(step, request);
    return request;
  }

  /** A turn that ends badly while a request has no reply takes that request with it. */
  #blame({ data: { outcome = "completed" } }: EventOf<"turn.ended">): void {
    const request = this.#steps.last && this.#byStep.get(this.#steps.last);
    const isCutOff = request && !request.reply && !request.hasReport && this.#steps.lastIsOpen;
    if (isCutOff && outcome !== "completed") request.errorType = outcome;
  }

  /** Of several reports for one request, the one with the most output counts, and of those the last. */
  #addUsage(event: EventOf<"usage.reported">, place: Place): void {
    const usage = this.#ownership.usage(event);
    const key = event.key ?? (event.inherited ? undefined : event.data.requestId);
    let request = key === undefined ? undefined : this.#byKey.get(key);

    if (!request) {
      const step = advanceSteps(this.#steps, event);
      const known = step && this.#byStep.get(step);
      request = known?.hasReport ? this.#open(event, place) : (known ?? this.#open(event, place, step));
      request.hasReport = true;
      request.isOwn = usage !== undefined;
      request.requestId = event.data.requestId;
      request.purpose = event.data.purpose;
      if (key !== undefined) this.#byKey.set(key, request);
    }
    if (!usage || usage.tokens.output < (request.tokens?.output ?? 0)) return;

    request.model = usage.model ?? request.model;
    request.provider = usage.provider ?? request.provider;
    if (request.sent)
      this.#correct(request, request.sent, difference(usage.tokens, request.tokens), event.time);
    request.tokens = { ...usage.tokens };
  }

  #send(request: Request): void {
    const { step, reply, tokens, errorType } = request;
    const { startedAt = request.time, endedAt = request.time } = step ?? {};
    const names = namesOf(request);
    const parent = request.place.context();

    const span = this.#signals.startSpan(["chat", modelOf(request)], startedAt, parent, {
      ...names,
      ...(tokens && usageAttributes(tokens)),
      "gen_ai.response.id": request.requestId ?? step?.requestId,
      "gen_ai.response.model": reply?.model,
      "gen_ai.response.finish_reasons": reply?.stopReason ? [reply.stopReason] : undefined,
      "turnlog.purpose": request.purpose,
    });
    const output = reply && {
      role: "assistant",
      parts: reply.parts,
      finish_reason: reply.stopReason ?? "unknown",
    };
    this.#signals.setContent(span, "gen_ai.output.messages", output && [output]);
    endSpan(span, endedAt, errorType);
    request.sent = trace.setSpan(parent, span);
    if (reply) reply.parts = [];

    const outcome = errorType ? { ...names, "error.type": errorType } : names;
    if (step) this.#signals.histograms.duration.record((endedAt - startedAt) / 1000, outcome);
    if (tokens) this.#count(tokens, names, 0);
  }

  /** Usage that comes after its span has gone follows in a span of its own, so that sums stay right. */
  #correct(request: Request, parent: Context, change: Tokens, time: number): void {
    if (Object.values(change).every((count) => !count)) return;

    const names = namesOf(request);
    const attributes = { ...names, "gen_ai.operation.name": undefined, ...usageAttributes(change) };
    endSpan(this.#signals.startSpan(["revise_usage", modelOf(request)], time, parent, attributes), time);
    this.#count(change, names, 1);
  }

  #count(tokens: Tokens, names: Attributes, least: number): void {
    for (const [type, count] of Object.entries({ input: allInput(tokens), output: tokens.output })) {
      if (count >= least)
        this.#signals.histograms.tokens.record(count, { ...names, "gen_ai.token.type": type });
    }
  }
}

function modelOf({ model, step }: Request): string | undefined {
  return model ?? step?.model;
}

function namesOf(request: Request): Attributes {
  const model = modelOf(request);
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": request.provider ?? "unknown",
    ...(model && { "gen_ai.request.model": model }),
  };
}

/** The conventions count cached tokens as input. */
function allInput({ input, cacheRead = 0, cacheWrite = 0 }: Tokens): number {
  return input + cacheRead + cacheWrite;
}

/** The conventions renamed `cache_creation` to `cache_write`, and backends know one or the other. */
function usageAttributes(tokens: Tokens): Attributes {
  return {
    "gen_ai.usage.input_tokens": allInput(tokens),
    "gen_ai.usage.output_tokens": tokens.output,
    "gen_ai.usage.cache_read.input_tokens": tokens.cacheRead,
    "gen_ai.usage.cache_creation.input_tokens": tokens.cacheWrite,
    "gen_ai.usage.cache_write.input_tokens": tokens.cacheWrite,
  };
}

function difference(now: Tokens, before: Partial<Tokens> = {}): Tokens {
  const change = (kind: keyof Tokens): number => (now[kind] ?? 0) - (before[kind] ?? 0);
  return {
    input: change("input"),
    output: change("output"),
    cacheRead: change("cacheRead") || undefined,
    cacheWrite: change("cacheWrite") || undefined,
  };
}
