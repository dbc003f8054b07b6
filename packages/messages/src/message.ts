import type { Content, Origin, ToolOutcome } from "@turnlog/events";

export interface SystemMessage {
  role: "system";
  seq: number;
  content: string;
}

export interface UserMessage {
  role: "user";
  seq: number;
  content: Content;
  origin: Origin;
  /** Set on the text that a compaction put in place of earlier messages. */
  summary?: true;
}

export interface AssistantMessage {
  role: "assistant";
  seq: number;
  content: Content;
  model?: string;
}

export interface ToolMessage {
  role: "tool";
  seq: number;
  content: Content;
  callId: string;
  name: string;
  /** `unanswered` marks a stand-in, for a call that the log has no result for. */
  outcome: ToolOutcome | "unanswered";
}

/** One message of a context. `seq` is the event that it began with. */
export type Message = SystemMessage | UserMessage | AssistantMessage | ToolMessage;
