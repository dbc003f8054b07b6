import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));

const SETUP = `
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

function scratch() {
  const dir = fs.mkdtempSync(join(os.tmpdir(), "turnlog-"));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  return dir;
}

function node(home, args, cwd = root) {
  return execFileSync(process.execPath, args, {
    cwd,
    env: { HOME: home, TURNLOG_HOME: home },
    encoding: "utf8",
  });
}

test("an interrupted thread goes on in a new process, shows in the reports, and can be edited and deleted", () => {
  const home = scratch();
  const run = (code) => node(home, ["--input-type=module", "-e", SETUP + code]);
  const turnlog = (...args) => node(home, ["bin/turnlog.js", ...args]);

  run(`await say("notes.txt"); await say("ask");`);
  const resumed = run(`
    const { messages } = await graph.invoke(new Command({ resume: "granted" }), config);
    console.log(messages.length, messages[6].content);
    await store.close();`);
  expect(resumed).toBe("8 granted\n");

  expect(turnlog("replay", "last")).toMatch(/notes\.txt.*read.*Done\..*ask.*read.*granted.*Done\./s);
  expect(turnlog("audit")).toMatch(/read +ok.*path: notes\.txt/s);
  const totals = `select (select count(*) from turns) turns, (select count(*) from messages) messages,
    (select count(*) from tool_calls where outcome = 'ok') calls, sum(input_tokens) input, sum(output_tokens) output
    from model_calls`;
  expect(turnlog("sql", totals, "--csv")).toMatch(/^2,4,2,40,8\r?$/m);

  const edited = run(`
    const { messages } = (await graph.getState(config)).values;
    await graph.updateState(config, { messages: messages.slice(0, 4).map(({ id }) => new RemoveMessage({ id })) });
    const left = [(await graph.getState(config)).values.messages.length, (await store.context("last")).length];
    await saver.deleteThread("t");
    console.log(...left, (await say("anew")).messages.length);
    await store.close();`);
  expect(edited).toBe("4 4 4\n");
});

test.each(["core", "langgraph-checkpoint"])("without @langchain/%s, the import names it", (missing) => {
  const project = scratch();
  fs.cpSync(join(root, "dist"), join(project, "dist"), { recursive: true });
  fs.copyFileSync(join(root, "package.json"), join(project, "package.json"));
  fs.mkdirSync(join(project, "node_modules/@langchain"), { recursive: true });
  for (const folder of ["node_modules", "node_modules/@langchain"]) {
    for (const name of fs.readdirSync(join(root, folder))) {
      if (name !== "@langchain" && name !== missing)
        fs.symlinkSync(join(root, folder, name), join(project, folder, name));
    }
  }

  const script = `await import("turnlog/langgraph").catch((error) => console.log(error.code, error.message));`;
  expect(node(project, ["--input-type=module", "-e", script], project)).toMatch(
    new RegExp(`^peer_missing .*npm install @langchain/${missing}\n`),
  );
});
