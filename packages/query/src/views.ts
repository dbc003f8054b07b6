import type { ToolOutcome } from "@turnlog/events";
import type { ToolKind } from "@turnlog/messages";
import type { ModelCall } from "@turnlog/stats";

/** The public tables, in the order in which the schema is shown. */
export const VIEW_NAMES = [
  "sessions",
  "turns",
  "messages",
  "model_calls",
  "tool_calls",
  "events",
  "file_changes",
  "context_changes",
  "session_references",
] as const;

/** A row of `sessions`. */
export interface SessionRecord {
  id: string;
  source: string | null;
  source_id: string | null;
  parent_id: string | null;
  relation: "fork" | "subagent" | null;
  cwd: string | null;
  title: string | null;
  started_at: string;
  updated_at: string;
  head_seq: number;
  head_hash: string;
  agent: string | null;
  metadata: string | null;
  parent_seq: number | null;
  parent_call_id: string | null;
  damaged_ranges: number;
  malformed_lines: number;
  unknown_events: number;
}

/** A row of `tool_calls`. */
export interface ToolCallRecord {
  session_id: string;
  seq: number;
  turn: number | null;
  time: string;
  call_id: string;
  name: string;
  /** JSON text. */
  args: string;
  outcome: ToolOutcome | "unanswered";
  duration_ms: number | null;
  kind: ToolKind;
  command: string | null;
  path: string | null;
  mcp_server: string | null;
  exit_code: number | null;
  /** The start of the result, where the outcome is not `ok`. */
  error: string | null;
  decision: "allowed" | "denied" | null;
  decided_by: "user" | "policy" | "hook" | null;
  decision_reason: string | null;
  /** What the model asked for, where that is not what ran. */
  requested_args: string | null;
  /** 0 where the arguments are no JSON object, so that `command` and `path` could not be derived. */
  args_parsed: 0 | 1;
  result_seq: number | null;
  result_chars: number | null;
  model: string | null;
  rewound: 0 | 1;
  /** The prompt of the call's turn. */
  prompt: string | null;
}

export interface Views {
  model_calls: ModelCall & { session_id: string };
  sessions: SessionRecord;
  tool_calls: ToolCallRecord;
  file_changes: { session_id: string; seq: number; call_id: string; path: string };
}
