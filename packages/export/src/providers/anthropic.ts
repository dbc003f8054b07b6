import type { ContentBlockParam, MessageParam } from "@anthropic-ai/sdk/resources/messages";
import { blocksOf } from "@turnlog/events";
import type { Message } from "@turnlog/messages";
import { CallIds, type LeaveOut, plainText, resultText, toolName } from "./history.ts";

/** A context as Anthropic messages. It carries text, calls and results. */
export function toAnthropic(context: Message[], leaveOut: LeaveOut = () => []) {
  const ids = new CallIds();
  const messages: (MessageParam & { content: ContentBlockParam[] })[] = [];
  let system: string | undefined;

  function convert(message: Message): ContentBlockParam[] {
    if (message.role === "tool") {
      const id = ids.forResult(message.callId);
      if (id === undefined) return leaveOut("tool_result");
      const content = resultText(message, leaveOut);
      return [{ type: "tool_result", tool_use_id: id, content, is_error: message.outcome !== "ok" }];
    }
    const blocks = blocksOf(message.content);
    const isReply = message.role === "assistant";
    const text = plainText(
      blocks.filter((block) => !isReply || block.type !== "tool_use"),
      leaveOut,
    );
    const parts: ContentBlockParam[] = text ? [{ type: "text", text }] : [];
    for (const block of blocks) {
      if (!isReply || block.type !== "tool_use") continue;
      const { callId, name, args } = block;
      const input = args && typeof args === "object" && !Array.isArray(args) ? args : { arguments: args };
      parts.push({ type: "tool_use", id: ids.forCall(callId), name: toolName(name), input });
    }
    return parts;
  }

  for (const message of context) {
    if (message.role === "system") {
      system = plainText(blocksOf(message.content), leaveOut) || undefined;
      continue;
    }
    const content = convert(message);
    if (content.length > 0)
      messages.push({ role: message.role === "assistant" ? "assistant" : "user", content });
  }
  if (messages[0]?.role !== "user")
    messages.unshift({ role: "user", content: [{ type: "text", text: "(no prompt)" }] });
  return { system, messages };
}
