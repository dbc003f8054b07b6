import type { Message } from "@turnlog/messages";
import { type Prompt, toPrompt } from "@turnlog/runtime/conversions";
import type { Session } from "@turnlog/store";
import type { ModelMessage } from "ai";

/** The context as the AI SDK's messages, without the system prompt, which the SDK takes apart. */
export async function modelMessages(session: Session): Promise<ModelMessage[]> {
  return toConversation(await session.context());
}

export function toConversation(context: Message[]): Prompt {
  return toPrompt(context.filter(({ role }) => role !== "system"));
}
