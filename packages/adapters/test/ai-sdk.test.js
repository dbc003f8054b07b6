import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "@turnlog/store";
import { generateText, jsonSchema, stepCountIs, streamText } from "ai";
import { expect, test, vi } from "vitest";
import { modelMessages, recorded } from "../src/ai-sdk/index.ts";

const usage = { inputTokens: { total: 10 }, outputTokens: { total: 2 } };
const tools = { clock: { inputSchema: jsonSchema({ type: "object" }), execute: () => "noon" } };
const call = { type: "tool-call", toolCallId: "c1", toolName: "clock", input: "{}" };
const ending = { usage, finishReason: { unified: "stop" } };
const calling = { usage, finishReason: { unified: "tool-calls" } };
const prose = [
  { type: "text-start", id: "t" },
  { type: "text-delta", id: "t", delta: "Noon." },
  { type: "text-end", id: "t" },
];
const model = {
  provider: "scripted",
  modelId: "one",
  supportedUrls: {},
  doGenerate: async ({ prompt }) =>
    prompt.length === 1
      ? { ...calling, warnings: [], content: [call] }
      : { ...ending, warnings: [], content: [{ type: "text", text: "Noon." }] },
  doStream: async ({ prompt }) => ({
    stream: ReadableStream.from(
      prompt.length === 1
        ? [call, { type: "finish", ...calling }]
        : [...prose, { type: "finish", ...ending }],
    ),
  }),
};

test.each([generateText, streamText])("records a turn with a tool, and loads it back (%#)", async (ask) => {
  const home = mkdtempSync(join(tmpdir(), "turnlog-"));
  vi.stubEnv("HOME", home);
  vi.stubEnv("TURNLOG_HOME", home);
  const store = await openStore();
  const session = await store.create();
  const { value } = await session.run("Time?", async (turn) => {
    const options = await recorded(session, turn, { model, tools });
    return (await ask({ ...options, stopWhen: stepCountIs(5) })).text;
  });
  await session.close();

  const resumed = await store.resume(session.id);
  const messages = await modelMessages(resumed);
  expect(value).toBe("Noon.");
  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant"]);
  expect(messages[2].content[0].output.value).toBe("noon");
  expect(resumed.usage).toMatchObject({ input: 20, output: 4 });
  await store.close();
});
