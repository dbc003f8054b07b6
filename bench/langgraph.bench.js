// Runs one LangGraph thread on each saver. The times include the framework's own work.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { HumanMessage } from "@langchain/core/messages";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { openStore } from "turnlog";
import { TurnlogSaver } from "turnlog/langgraph";
import { agent } from "./langgraph-agent.js";
import { bytesIn } from "./measure.js";

async function run(saver, dir) {
  const graph = agent(saver);
  const marks = {};
  const start = performance.now();
  for (let turn = 1; turn <= 300; turn++) {
    const input = { messages: [new HumanMessage(`Prompt ${turn}`)] };
    const { messages } = await graph.invoke(input, { configurable: { thread_id: "t" } });
    assert.equal(messages.length, 4 * turn);
    if (turn % 100 === 0) marks[turn] = { ms: Math.round(performance.now() - start), bytes: bytesIn(dir) };
  }
  return marks;
}

export default async function langgraphBenchmark(folder) {
  const store = await openStore({ dir: join(folder, "turnlog") });
  const ours = await run(new TurnlogSaver(store), store.dir);
  await store.close();

  const dir = join(folder, "sqlite");
  fs.mkdirSync(dir);
  const theirs = await run(SqliteSaver.fromConnString(join(dir, "db")), dir);

  return [100, 300].map((turns) => ({
    turns,
    ...ours[turns],
    "SQLite ms": theirs[turns].ms,
    "SQLite bytes": theirs[turns].bytes,
    "times faster": Number((theirs[turns].ms / ours[turns].ms).toFixed(1)),
    "times smaller": Math.round(theirs[turns].bytes / ours[turns].bytes),
  }));
}
