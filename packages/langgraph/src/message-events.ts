import type { AIMessage, BaseMessage, ToolMessage } from "@langchain/core/messages";
import type { Fact } from "@turnlog/events";

/** A message as LangChain serialises it. */
export interface Serialised {
  id: string[];
  kwargs: Record<string, unknown>;
}

/** The events that show a message. One of them has `langchain`: what else it takes to bring it back. */
export function messageEvents(message: BaseMessage, serialised: Serialised, requestId: string): Fact[] {
  const { content: original, ...rest } = serialised.kwargs;
  const isText = typeof original === "string";
  const text = isText ? original : message.text;
  const kept = { langchain: isText ? { ...serialised, kwargs: rest } : serialised };

  if (message.type === "tool") {
    const { tool_call_id: callId, status } = message as ToolMessage;
    const outcome = status === "error" ? "error" : "ok";
    return [{ type: "tool.result", data: { callId, content: text, outcome, ...kept } }];
  }
  if (message.type !== "ai") {
    const origin = message.type === "human" ? "human" : "injected";
    return [{ type: "user.message", data: { content: text, origin, ...kept } }];
  }

  const { tool_calls = [], usage_metadata: usage, response_metadata: response } = message as AIMessage;
  const named = response.model_name ?? response.model;
  const model = typeof named === "string" ? named : undefined;
  const calls = tool_calls.map(({ id, name, args }, at) => ({
    callId: id || `${requestId}-${at}`,
    name,
    args,
  }));
  const uses = calls.map((call) => ({ type: "tool_use" as const, ...call }));
  const content = [...(text ? [{ type: "text" as const, text }] : []), ...uses];
  const events: Fact[] = [{ type: "assistant.message", data: { content, requestId, model, ...kept } }];

  if (usage) {
    // LangChain's input count includes what was cached.
    const { cache_read: cacheRead = 0, cache_creation: cacheWrite = 0 } = usage.input_token_details ?? {};
    const input = Math.max(0, (usage.input_tokens ?? 0) - cacheRead - cacheWrite);
    const tokens = { input, output: usage.output_tokens ?? 0, cacheRead, cacheWrite };
    events.push({ type: "usage.reported", data: { requestId, model, tokens } });
  }
  return events;
}

export function restore(kept: Serialised, content: string | { text?: string }[]): Serialised {
  const text = typeof content === "string" ? content : (content[0]?.text ?? "");
  return { ...kept, kwargs: { content: text, ...kept.kwargs } };
}
