import { blocksOf, toolUsesOf } from "@turnlog/events";
import type { Message } from "@turnlog/messages";
import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";
import { CallIds, type LeaveOut, plainText, resultText, toolName } from "./history.ts";

/** A context as Chat Completions messages. It carries text, calls and results. */
export function toOpenAI(context: Message[], leaveOut: LeaveOut = () => []) {
  const ids = new CallIds();
  const messages = context.flatMap((message): ChatCompletionMessageParam[] => {
    if (message.role === "tool") {
      const id = ids.forResult(message.callId);
      if (id === undefined) return leaveOut("tool_result");
      return [{ role: "tool", tool_call_id: id, content: resultText(message, leaveOut) }];
    }

    const blocks = blocksOf(message.content);
    const calls = message.role === "assistant" ? toolUsesOf(blocks) : [];
    const content = plainText(
      blocks.filter((block) => block.type !== "tool_use"),
      leaveOut,
    );
    if (calls.length === 0) return content ? [{ role: message.role, content }] : [];

    const tool_calls = calls.map(({ callId, name, args }) => ({
      type: "function" as const,
      id: ids.forCall(callId),
      function: { name: toolName(name), arguments: JSON.stringify(args ?? {}) },
    }));
    return [{ role: "assistant", content: content || null, tool_calls }];
  });
  return { messages };
}
