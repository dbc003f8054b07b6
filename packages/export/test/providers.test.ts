import { expect, test } from "vitest";
import { toOpenAI } from "../src/providers/index.ts";

test("calls get legal, unique ids that their results share", () => {
  const call = { type: "tool_use", callId: "a|b", name: "ls" };
  const result = { role: "tool", callId: "a|b", outcome: "denied", content: "no\ud800" };
  const { messages } = toOpenAI([{ role: "assistant", content: [call, call] }, result, result]);

  expect(messages[0].tool_calls.map(({ id }) => id)).toEqual(["call_0", "call_1"]);
  expect(messages.slice(1).map(({ tool_call_id }) => tool_call_id)).toEqual(["call_0", "call_1"]);
  expect(messages[1].content).toBe("Error (denied): no\ufffd");
});
