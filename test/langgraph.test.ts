import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const SETUP = `
  import { Readable } from "node:stream";
  import { HumanMessage, RemoveMessage } from "@langchain/core/messages";
  import { Command } from "@langchain/langgraph";
  import { openStore } from "turnlog";
  import { TurnlogSaver } from "turnlog/langgraph";
  import { agent } from "./bench/langgraph-agent.js";
  const store = await openStore();
  const saver = new TurnlogSaver(store);
  const graph = agent(saver);
  const config = { configurable: { thread_id: "t" } };
  const say = (text) => graph.invoke({ messages: [new HumanMessage(text)] }, config);`;

test("an interrupted thread goes on in a new process, and can be edited and deleted", () => {
  const dir = fs.mkdtempSync(join(os.tmpdir(), "turnlog-"));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  const env = { HOME: dir, TURNLOG_HOME: dir };
  const run = (code) =>
    execFileSync(process.execPath, ["--input-type=module", "-e", SETUP + code], { env, encoding: "utf8" });

  run(`await say("one"); await say("ask");`);
  const seen = run(`
    const { messages } = await graph.invoke(new Command({ resume: "yes" }), config);
    const types = (await Readable.from(store.events("last")).toArray()).map(({ type }) => type);
    const counts = ["user.message", "assistant.message", "usage.reported", "tool.call", "tool.result"]
      .map((name) => types.filter((type) => type === name).length);
    await graph.updateState(config, { messages: messages.slice(0, 4).map(({ id }) => new RemoveMessage({ id })) });
    const left = [(await graph.getState(config)).values.messages.length, (await store.context("last")).length];
    await saver.deleteThread("t");
    const again = (await say("anew")).messages.length;
    console.log(JSON.stringify({ result: messages[6].content, counts, left, again }));
    await store.close();`);

  expect(JSON.parse(seen)).toEqual({ result: "yes", counts: [2, 4, 4, 2, 2], left: [4, 4], again: 4 });
}, 30_000);
