// Usage: node crowd-child.js SOURCES SHARED_SESSION ROUNDS. It waits for its input to end before it begins.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "turnlog";

const [sources, shared, rounds] = process.argv.slice(2);
const store = await openStore();

/** A second writer of one session is refused by design. Nothing else may be. */
async function awaitTurn() {
  for (;;) {
    try {
      return await store.resume(shared);
    } catch (error) {
      if (error.code !== "session_locked") throw error;
      await sleep(50);
    }
  }
}

async function converse(session) {
  await session.run("Count", async (turn) => {
    const { requestId } = await turn.step();
    await sleep(20);
    session.append({ type: "assistant.message", data: { requestId, content: "Counted" } });
    session.append({ type: "usage.reported", data: { requestId, tokens: { input: 10, output: 5 } } });
  });
  await session.close();
}

const jobs = [
  async () => converse(await awaitTurn()),
  async () => {
    const { problems } = await store.import([sources]);
    if (problems.length > 0) throw new Error(problems[0].message);
  },
  async () => converse(await store.create()),
  () => Promise.all([store.stats(), store.list(), store.search("Count")]),
];

console.log("ready");
await text(process.stdin);
for (let round = 0; round < Number(rounds); round++) for (const job of jobs) await job();
await store.close();
