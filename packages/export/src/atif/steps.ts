import { type Content, type EventOf, type SessionEvent, textOf } from "@turnlog/events";
import { advanceCalls, type Call, type CallChange, noCalls } from "@turnlog/messages";
import { advanceSteps, noSteps, type Step } from "@turnlog/stats";
import { CallIds } from "../providers/call-ids.ts";
import { argumentObject } from "../providers/request.ts";
import type { ExportOptions, ModelCall } from "../subject.ts";
import { contentText, reasoningText } from "../wording.ts";

interface AtifResult {
  source_call_id: string;
  content?: string;
  subagent_trajectory_ref?: { trajectory_id: string; session_id: string }[];
  extra?: { outcome: string; exit_code?: number };
}

export interface AtifStep {
  step_id: number;
  timestamp?: string;
  source: "system" | "user" | "agent";
  message: string;
  model_name?: string;
  reasoning_content?: string;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object }[];
  observation?: { results: AtifResult[] };
  metrics?: ReturnType<typeof metricsOf>;
  is_copied_context?: true;
  extra: { seq: number };
}

/** ATIF's prompt tokens include all that was cached. */
export function metricsOf(calls: ModelCall[]) {
  const sum = (column: Exclude<keyof ModelCall, "seq">): number =>
    calls.reduce((total, call) => total + (call[column] ?? 0), 0);
  return {
    prompt_tokens: sum("input_tokens") + sum("cache_read_tokens") + sum("cache_write_tokens"),
    completion_tokens: sum("output_tokens"),
    cached_tokens: sum("cache_read_tokens"),
    cost_usd:
      calls.length > 0 && calls.every(({ cost_usd }) => cost_usd !== null) ? sum("cost_usd") : undefined,
    extra: { cache_creation_input_tokens: sum("cache_write_tokens") },
  };
}

/** Folds events into ATIF's steps: one for each message, and one for each reply with its calls and their results. */
export class StepBuilder {
  readonly steps: AtifStep[] = [];
  readonly #options: ExportOptions;
  readonly #modelCalls: Map<number, ModelCall>;
  /** The subagents of each call, by its id in the log. */
  readonly #subagents: Map<string, string[]>;
  readonly #ids = new CallIds();
  readonly #folds = { steps: noSteps(), calls: noCalls() };
  readonly #replies = new Map<Step, { step: AtifStep; modelCalls: ModelCall[] }>();
  readonly #calls = new Map<Call, { step: AtifStep; call: NonNullable<AtifStep["tool_calls"]>[number] }>();

  constructor(modelCalls: ModelCall[], subagents: Map<string, string[]>, options: ExportOptions) {
    this.#modelCalls = new Map(modelCalls.map((call) => [call.seq, call]));
    this.#subagents = subagents;
    this.#options = options;
  }

  add(event: SessionEvent): void {
    const request = advanceSteps(this.#folds.steps, event);
    const reply = request && this.#replyTo(request, event);

    if (event.type === "user.message") {
      this.#open(
        event,
        event.data.origin === "injected" ? "system" : "user",
        contentText(event.data.content),
      );
    } else if (event.type === "assistant.message") {
      this.#say(reply ?? this.#open(event, "system", ""), event.data.content);
    } else if (event.type === "session.configured" && event.data.system) {
      this.#open(event, "system", event.data.system);
    } else if (event.type === "reference.added") {
      this.#open(event, "system", event.data.text);
    } else if (event.type === "context.set") {
      this.#open(event, "system", contextNote(event));
    }
    for (const change of advanceCalls(this.#folds.calls, event)) this.#track(change, reply, event);
  }

  #open({ seq, time, inherited }: SessionEvent, source: AtifStep["source"], message: string): AtifStep {
    const timestamp = time > 0 ? new Date(time).toISOString() : undefined;
    const step = {
      step_id: this.steps.length + 1,
      timestamp,
      source,
      message,
      is_copied_context: inherited,
      extra: { seq },
    };
    this.steps.push(step);
    return step;
  }

  /** Usage comes from the index, which knows which copy of a request counts, and at what price. */
  #replyTo(request: Step, event: SessionEvent): AtifStep | undefined {
    const modelCall = this.#modelCalls.get(event.seq);
    let reply = this.#replies.get(request);
    if (!reply && !modelCall && event.type !== "assistant.message" && event.type !== "tool.call")
      return undefined;

    reply ??= { step: this.#open(event, "agent", ""), modelCalls: [] };
    this.#replies.set(request, reply);
    reply.step.model_name = request.model;
    if (modelCall) reply.modelCalls.push(modelCall);
    if (modelCall) reply.step.metrics = metricsOf(reply.modelCalls);
    return reply.step;
  }

  #say(step: AtifStep, content: Content): void {
    const joined = (before: string | undefined, more: string): string =>
      [before, more].filter(Boolean).join("\n");
    step.message = joined(step.message, textOf(content));
    if (step.source !== "agent" || this.#options.reasoning === false) return;
    step.reasoning_content = joined(step.reasoning_content, reasoningText(content)) || undefined;
  }

  #track(change: CallChange, reply: AtifStep | undefined, event: SessionEvent): void {
    const { callId, name } = change.call;
    if (change.isNew) {
      const last = this.steps.at(-1);
      const step =
        reply ?? (last?.source === "agent" && !last.observation ? last : this.#open(event, "agent", ""));
      const call = { tool_call_id: this.#ids.forCall(callId), function_name: name, arguments: {} };
      step.tool_calls = [...(step.tool_calls ?? []), call];
      this.#calls.set(change.call, { step, call });
    }

    const known = this.#calls.get(change.call);
    if (!known) return;
    if (change.step === "asked" && change.isNew) known.call.arguments = argumentObject(change.block.args);
    if (change.step === "started")
      known.call.arguments = argumentObject(change.event.data.args ?? known.call.arguments);
    if (change.step !== "answered") return;

    const { content = "", outcome = "ok", exitCode } = change.event.data;
    known.step.observation ??= { results: [] };
    known.step.observation.results.push({
      source_call_id: known.call.tool_call_id,
      content: this.#options.toolOutput === false ? undefined : contentText(content),
      subagent_trajectory_ref: this.#subagents
        .get(callId)
        ?.map((id) => ({ trajectory_id: id, session_id: id })),
      extra: { outcome, exit_code: exitCode },
    });
    this.#subagents.delete(callId);
  }
}

function contextNote({ data }: EventOf<"context.set">): string {
  const texts = (data.items ?? []).flatMap((item) => ("role" in item ? [contentText(item.content)] : []));
  return [`The context was changed by a ${data.reason}.`, ...texts].join("\n\n");
}
