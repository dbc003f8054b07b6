import type * as Api from "@anthropic-ai/sdk/resources/messages";
import { type Block, blocksOf, isRecord } from "@turnlog/events";
import type { AssistantMessage, ToolMessage, UserMessage } from "@turnlog/messages";
import type { ExportOptions, ExportSubject, Pieces } from "../subject.ts";
import { CallIds } from "./call-ids.ts";
import {
  argumentObject,
  isBlank,
  isFailure,
  NO_OUTPUT,
  nameOf,
  type RequestSource,
  toolName,
  writeRequest,
} from "./request.ts";
import { repliesWithValidSignatures } from "./signatures.ts";

/** Add `model` and `max_tokens`, and send it. */
export type AnthropicRequest = Pick<Api.MessageCreateParams, "system" | "messages" | "tools">;

type Input = Api.TextBlockParam | Api.ImageBlockParam | Api.DocumentBlockParam;
type LeaveOut = RequestSource["leaveOut"];

const IMAGE_TYPES = ["image/jpeg", "image/png", "image/gif", "image/webp"] as const;

export function write(subject: ExportSubject, options: ExportOptions): Pieces {
  return writeRequest(subject, options, (source) =>
    toRequest(source, repliesWithValidSignatures(subject.log, source.context, options.at)),
  );
}

function toRequest(
  { context, tools, leaveOut }: RequestSource,
  signed: Set<AssistantMessage>,
): AnthropicRequest {
  const ids = new CallIds();
  const messages: { role: "user" | "assistant"; content: Api.ContentBlockParam[] }[] = [];
  let system: string | undefined;

  for (const message of context) {
    if (message.role === "system") {
      system = message.content.trim() ? message.content : undefined;
      continue;
    }
    const role = message.role === "assistant" ? "assistant" : "user";
    const content =
      message.role === "assistant"
        ? replyOf(message, signed.has(message), ids, leaveOut)
        : message.role === "tool"
          ? [resultOf(message, ids, leaveOut)]
          : inputsOf(message, leaveOut);

    // A reply's results follow it at once, so in a merged message they stay ahead of any text.
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
  }

  if (messages[0]?.role === "assistant")
    messages.unshift({ role: "user", content: [{ type: "text", text: "(no prompt)" }] });
  // A last reply is one to be continued, and may not end in white space.
  const end = messages.at(-1)?.role === "assistant" ? messages.at(-1)?.content.at(-1) : undefined;
  if (end?.type === "text") end.text = end.text.trimEnd();

  const definitions = tools.map(({ name, description, schema }) => ({
    name,
    description,
    input_schema: schema,
  }));
  return { system, messages, tools: definitions.length > 0 ? definitions : undefined };
}

function replyOf(
  message: AssistantMessage,
  isSigned: boolean,
  ids: CallIds,
  leaveOut: LeaveOut,
): Api.ContentBlockParam[] {
  const blocks = blocksOf(message.content).filter((block) => !isBlank(block));
  // A reply may not end in reasoning.
  const end = blocks.findLastIndex(({ type }) => type === "text" || type === "tool_use");

  return blocks.flatMap((block, at): Api.ContentBlockParam[] => {
    if (block.type === "text") return [{ type: "text", text: block.text }];
    if (block.type === "tool_use") {
      return [
        {
          type: "tool_use",
          id: ids.forCall(block.callId),
          name: toolName(block.name),
          input: argumentObject(block.args),
        },
      ];
    }
    const thinking = thinkingOf(block);
    if (thinking && isSigned && at < end) return [thinking];
    leaveOut(thinking ? "reasoning whose signature no longer holds" : nameOf(block));
    return [];
  });
}

function thinkingOf(block: Block): Api.ThinkingBlockParam | Api.RedactedThinkingBlockParam | undefined {
  if (block.type === "reasoning" && block.signature)
    return { type: "thinking", thinking: block.text, signature: block.signature };
  const data = block.type === "opaque" && isRecord(block.data) ? block.data : {};
  return data.type === "redacted_thinking" && typeof data.data === "string"
    ? { type: data.type, data: data.data }
    : undefined;
}

function resultOf(message: ToolMessage, ids: CallIds, leaveOut: LeaveOut): Api.ToolResultBlockParam {
  const inputs = inputsOf(message, leaveOut);
  const [only = { type: "text", text: NO_OUTPUT }] = inputs;
  const content = inputs.length <= 1 && only.type === "text" ? only.text : inputs;
  return {
    type: "tool_result",
    tool_use_id: ids.forResult(message.callId),
    content,
    is_error: isFailure(message) || undefined,
  };
}

function inputsOf({ content }: UserMessage | ToolMessage, leaveOut: LeaveOut): Input[] {
  return blocksOf(content).flatMap((block) => {
    if (isBlank(block)) return [];
    const input = inputOf(block);
    if (!input) leaveOut(nameOf(block));
    return input ?? [];
  });
}

function inputOf(block: Block): Input | undefined {
  if (block.type === "text") return { type: "text", text: block.text };
  if (block.type !== "file") return undefined;

  const { mediaType, data, url } = block;
  const imageType = IMAGE_TYPES.find((type) => type === mediaType);
  if (data && imageType) return { type: "image", source: { type: "base64", media_type: imageType, data } };
  if (data && mediaType === "application/pdf")
    return { type: "document", source: { type: "base64", media_type: mediaType, data } };
  return url?.startsWith("https://") && mediaType.startsWith("image/")
    ? { type: "image", source: { type: "url", url } }
    : undefined;
}
