import { type Model, toPrompt } from "@turnlog/runtime/conversions";
import type { Session, Turn } from "@turnlog/store";
import type { ModelMessage, Tool, ToolSet } from "ai";
import { recordModel } from "./model.ts";

export interface RecordedOptions<Tools> {
  model: Model;
  tools: Tools;
  messages: ModelMessage[];
  abortSignal: AbortSignal;
}

/** The context as the AI SDK's messages, without the system prompt, which the SDK takes apart. */
export async function modelMessages(session: Session): Promise<ModelMessage[]> {
  return toPrompt(await session.context()).filter((message) => message.role !== "system");
}

/** Options for `generateText` or `streamText` that record what it does within `turn`. */
export async function recorded<Tools extends ToolSet>(
  session: Session,
  turn: Turn,
  { model, tools }: { model: Model; tools?: Tools },
): Promise<RecordedOptions<Tools>> {
  const entries = Object.entries(tools ?? {}).map(([name, tool]) => [name, recordTool(turn, name, tool)]);
  return {
    model: recordModel(session, turn, model),
    tools: Object.fromEntries(entries),
    messages: await modelMessages(session),
    abortSignal: turn.signal,
  };
}

function recordTool(turn: Turn, name: string, tool: Tool): Tool {
  const { execute } = tool;
  if (!execute) return tool;

  return {
    ...tool,
    async execute(args, options) {
      let output: unknown;
      const result = await turn.tool({ callId: options.toolCallId, name, args }, async () => {
        const returned = await execute.call(tool, args, options);
        for await (const value of returned?.[Symbol.asyncIterator] ? returned : [returned]) output = value;
        return typeof output === "string" ? output : JSON.stringify(output ?? null);
      });
      if (result.outcome !== "ok") throw new Error(String(result.content));
      return output;
    },
  } as Tool;
}
