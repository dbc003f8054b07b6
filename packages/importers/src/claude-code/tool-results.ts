import { cut, type DataOf, type Fact, textOf } from "@turnlog/events";
import { asRecord, asText } from "../fields.ts";
import type { SourceRecord } from "../format.ts";
import { contentOf } from "./content.ts";

/** A denial says so at once. Further on, the same words are a tool's own output. */
const VERDICT_LENGTH = 1000;

const EXIT_CODE = /^(?:Error: )?Exit code (-?\d{1,9})\b/;
const BY_USER = /^(?:Error: )?The user doesn't want to/;
const BY_HOOK =
  /^(?:Error: )?(?:PreToolUse:\S+ hook|\S+ operation blocked by hook|Hook PreToolUse:\S+ denied)/;
const BY_POLICY =
  /requested permissions to|requires? approval|was blocked|^(?:Error: )?Permission (?:to use|for this action) .*denied/s;

/** A `tool_result` block as a result, after the decision that refused the call if one did. */
export function resultFacts(callId: string, block: SourceRecord, record: SourceRecord): Fact[] {
  const content = contentOf(block.content);
  const denialKind = asText(record.toolDenialKind);

  if (block.is_error !== true && !(denialKind && block.is_error === undefined)) {
    const outcome = asRecord(record.toolUseResult).interrupted === true ? "cancelled" : "ok";
    return [{ type: "tool.result", data: { callId, content, outcome } }];
  }

  const verdict = cut(textOf(content), VERDICT_LENGTH);
  const by = deniedBy(verdict, denialKind);
  if (by) {
    return [
      { type: "tool.decision", data: { callId, decision: "denied", by, reason: verdict } },
      { type: "tool.result", data: { callId, content, outcome: "denied" } },
    ];
  }

  const code = EXIT_CODE.exec(verdict)?.[1];
  const wasInterrupted = /^\[Request interrupted by user|^Interrupted by user/m.test(verdict);
  const outcome = wasInterrupted ? "cancelled" : "error";
  return [
    { type: "tool.result", data: { callId, content, outcome, exitCode: code ? Number(code) : undefined } },
  ];
}

function deniedBy(verdict: string, kind: string | undefined): DataOf<"tool.decision">["by"] | undefined {
  if (BY_USER.test(verdict) || kind?.startsWith("user")) return "user";
  if (BY_HOOK.test(verdict) || kind?.includes("hook")) return "hook";
  // A command that has an exit code ran, whatever it printed.
  if (kind || (BY_POLICY.test(verdict) && !EXIT_CODE.test(verdict))) return "policy";
  return undefined;
}
