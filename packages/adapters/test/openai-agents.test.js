import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, Runner, setTracingDisabled, tool, Usage } from "@openai/agents-core";
import { openStore } from "@turnlog/store";
import { expect, test, vi } from "vitest";
import { TurnlogSession } from "../src/openai-agents/index.ts";

setTracingDisabled(true);
const call = { type: "function_call", callId: "c1", name: "clock", arguments: "{}", providerData: { a: 1 } };
const content = [{ type: "output_text", text: "Noon." }];
const answer = { type: "message", role: "assistant", status: "completed", content };

test("keeps a run's items exactly, with its calls and usage, and pops and clears them", async () => {
  const home = mkdtempSync(join(tmpdir(), "turnlog-"));
  vi.stubEnv("HOME", home);
  vi.stubEnv("TURNLOG_HOME", home);
  const store = await openStore();
  const first = await store.create();
  const session = new TurnlogSession(store, first);
  const added = vi.spyOn(session, "addItems");
  const replies = [call, answer];
  const usage = new Usage({ inputTokens: 10, outputTokens: 2 });
  const model = { getResponse: async () => ({ output: [replies.shift()], usage }) };
  const parameters = { type: "object", properties: {}, required: [], additionalProperties: false };
  const tools = [tool({ name: "clock", description: "", parameters, execute: () => "noon" })];
  const agent = new Agent({ name: "timekeeper", model, tools });
  await session.recordUsage(await new Runner({ tracingDisabled: true }).run(agent, "Time?", { session }));
  await first.close();

  const second = await store.resume(first.id);
  const resumed = new TurnlogSession(store, second);
  const items = added.mock.calls.flat(2);
  expect(items).toHaveLength(4);
  expect(await resumed.getItems()).toEqual(items);
  expect((await second.context()).map(({ role }) => role)).toEqual([
    "user",
    "assistant",
    "tool",
    "assistant",
  ]);
  expect(second.usage).toMatchObject({ input: 20, output: 4 });
  expect(await resumed.popItem()).toEqual(items[3]);
  expect(await resumed.getItems()).toEqual(items.slice(0, 3));
  await resumed.clearSession();
  expect(await resumed.getItems()).toEqual([]);
  expect(await second.context()).toEqual([]);
  await store.close();
});
