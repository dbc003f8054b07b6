import { expect, test } from "vitest";
import { toAnthropic, toOpenAI } from "../src/providers/index.ts";

test("calls get legal, unique ids that their results share", () => {
  const call = { type: "tool_use", callId: "a|b", name: "ls" };
  const result = { role: "tool", callId: "a|b", outcome: "denied", content: "no\ud800" };
  const { messages } = toOpenAI([{ role: "assistant", content: [call, call] }, result, result]);

  expect(messages[0].tool_calls.map(({ id }) => id)).toEqual(["call_0", "call_1"]);
  expect(messages.slice(1).map(({ tool_call_id }) => tool_call_id)).toEqual(["call_0", "call_1"]);
  expect(messages[1].content).toBe("Error (denied): no\ufffd");
});

test("an Anthropic history starts with a user, and marks an unanswered call", () => {
  const { messages } = toAnthropic([
    { role: "assistant", content: [{ type: "tool_use", callId: "a", name: "ls", args: {} }] },
    { role: "tool", callId: "a", outcome: "unanswered", content: "" },
  ]);

  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
  expect(messages[2].content).toMatchObject([{ tool_use_id: "a", is_error: true }]);
});
