import { blocksOf, type Content, type EventOf, isPrompt, type SessionEvent } from "@turnlog/events";
import { advanceCalls, type Call, type CallChange, noCalls } from "./calls.ts";
import type { AssistantMessage, Message, ToolMessage, UserMessage } from "./message.ts";

/** A message and, for a reply, the results of its calls, which must follow it at once. */
interface Exchange {
  message: UserMessage | AssistantMessage;
  results: Map<Call, ToolMessage | undefined>;
}

const NO_RESULT = "No result was recorded for this call.";

/** Turns events into messages that a provider accepts: each call has its result, each result its call. */
export class ContextBuilder {
  readonly #exchanges: Exchange[] = [];
  readonly #calls = noCalls();
  readonly #replyByRequest = new Map<string, Exchange>();
  readonly #replyByCall = new Map<Call, Exchange>();
  readonly #shortened: Map<number, Content>;

  constructor(shortened = new Map<number, Content>()) {
    this.#shortened = shortened;
  }

  addMessage(message: UserMessage | AssistantMessage): void {
    this.#open(message);
  }

  addEvent(event: SessionEvent): void {
    if (event.type === "assistant.message" && event.data.local) return;
    const { seq } = event;
    const changes = advanceCalls(this.#calls, event);

    if (event.type === "user.message") {
      if (isPrompt(event)) this.#replyByRequest.clear();
      this.#open({ role: "user", seq, origin: event.data.origin ?? "human", content: event.data.content });
    } else if (event.type === "reference.added") {
      this.#open({ role: "user", seq, origin: "injected", content: event.data.text });
    } else if (event.type === "assistant.message") {
      this.#addReplyPart(event, changes);
    } else if (changes[0]?.step === "started" && changes[0].isNew) {
      this.#addBareCall(changes[0].event, changes[0].call);
    } else if (changes[0]?.step === "answered") {
      this.#addResult(changes[0].event, changes[0].call);
    }
  }

  messages(): Message[] {
    const messages: Message[] = [];
    for (const { message, results } of this.#exchanges) {
      if (message.role === "assistant" && message.content.length === 0) continue;
      messages.push({ ...message });
      for (const [{ seq, callId, name }, result] of results) {
        messages.push({
          role: "tool",
          seq,
          callId,
          name,
          outcome: "unanswered",
          content: NO_RESULT,
          ...result,
        });
      }
    }
    return messages;
  }

  #open(message: Exchange["message"]): Exchange {
    const exchange = { message, results: new Map() };
    this.#exchanges.push(exchange);
    return exchange;
  }

  #replyTo(requestId: string | undefined, seq: number): Exchange {
    const known = requestId === undefined ? undefined : this.#replyByRequest.get(requestId);
    const reply = known ?? this.#open({ role: "assistant", seq, content: "" });
    if (requestId !== undefined) this.#replyByRequest.set(requestId, reply);
    return reply;
  }

  #addReplyPart({ seq, data }: EventOf<"assistant.message">, changes: CallChange[]): void {
    const early = changes.filter((change) => !change.isNew).map((change) => change.call);
    const reply = (early[0] && this.#replyByCall.get(early[0])) ?? this.#replyTo(data.requestId, seq);

    for (const call of early) {
      const { message } = this.#replyByCall.get(call) ?? reply;
      const blocks = blocksOf(message.content);
      const standIn = blocks.findLast((block) => block.type === "tool_use" && block.callId === call.callId);
      message.content = blocks.filter((block) => block !== standIn);
    }
    for (const { call } of changes) this.#awaitResult(reply, call);

    extend(reply, data.content);
    if (data.model !== undefined && reply.message.role === "assistant") reply.message.model = data.model;
  }

  /** A call that no block asked for joins its request's reply, or else a reply that is still waiting. */
  #addBareCall({ seq, data }: EventOf<"tool.call">, call: Call): void {
    const last = this.#exchanges.at(-1);
    const isWaiting = last?.message.role === "assistant" && ![...last.results.values()].some(Boolean);
    const reply = isWaiting && data.requestId === undefined ? last : this.#replyTo(data.requestId, seq);

    extend(reply, [{ type: "tool_use", callId: data.callId, name: data.name, args: data.args }]);
    this.#awaitResult(reply, call);
  }

  #awaitResult(reply: Exchange, call: Call): void {
    const former = this.#replyByCall.get(call);
    const result = former?.results.get(call);
    former?.results.delete(call);
    reply.results.set(call, result);
    this.#replyByCall.set(call, reply);
  }

  #addResult({ seq, data }: EventOf<"tool.result">, call: Call): void {
    const content = this.#shortened.get(seq) ?? data.content ?? "";
    const { callId, name } = call;
    const result: ToolMessage = { role: "tool", seq, callId, name, outcome: data.outcome ?? "ok", content };
    this.#replyByCall.get(call)?.results.set(call, result);
  }
}

function extend({ message }: Exchange, more: Content): void {
  message.content = message.content.length === 0 ? more : [...blocksOf(message.content), ...blocksOf(more)];
}
