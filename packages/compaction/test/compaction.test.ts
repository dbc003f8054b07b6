import { budgetOf } from "@turnlog/compaction";
import { expect, test, vi } from "vitest";
import { prompt, reply, scratchStore, toolCall, toolResult, usage } from "../../../test/support/facts.ts";
import { collect } from "../../../test/support/live.ts";

const OUTPUT = "x".repeat(4000);

async function sessionOf(tools, options = {}) {
  const store = await scratchStore(options);
  const session = await store.create();
  for (const name of tools) {
    const events = [prompt(`Use ${name}`), toolCall("c", name), toolResult("c", OUTPUT), reply("Done")];
    for (const event of events) session.append(event);
  }
  return { store, session };
}

test("the budget's state follows the window less the reserve", () => {
  const states = [699, 700, 850, 1000].map((tokens) => budgetOf(tokens, 1200, 200).state);
  expect(states).toEqual(["normal", "warning", "error", "blocking"]);
});

test("the size is the last report and an estimate for what followed, not the spend", async () => {
  const { session } = await sessionOf([]);
  const events = [reply("a"), usage("r", 500, 10), reply("b"), usage("s", 600, 20), prompt("x".repeat(400))];
  for (const event of events) session.append(event);
  expect((await session.budget()).tokens).toBe(620 + 104);
});

test("pruning spares recent turns and protected tools, and prunes nothing twice", async () => {
  const { session } = await sessionOf(["bash", "plan", "read"]);
  const options = { pruneOnly: true, keepTurns: 1, protectedTools: ["plan"] };
  expect(await session.compact(options)).toMatchObject({ reason: "prune", shortened: [{ seq: 3 }] });
  expect(await session.compact(options)).toBeNull();
});

test("a summary folds in the one before, and what it removed can be shown", async () => {
  const { store, session } = await sessionOf(["bash", "grep", "read"]);
  await session.compact({ keepTurns: 2 });
  const result = await session.compact({ keepTurns: 1 });

  expect(result).toMatchObject({ trigger: "manual", removedMessages: 5, keptMessages: 4 });
  expect(result.tokensAfter).toBeLessThan(result.tokensBefore);
  expect((await session.context())[0].content).toMatch(/Use bash.*Use grep/s);
  expect((await store.contextChange(session.id)).removed).toHaveLength(5);
});

test("a call that awaits its result is kept", async () => {
  const { session } = await sessionOf(["bash"]);
  session.append(toolCall("d"));
  await session.compact({ keepTurns: 0 });
  session.append(toolResult("d", "Late"));
  expect((await session.context()).at(-1)).toMatchObject({ role: "tool", content: "Late" });
});

test("a step prunes first, where that is enough", async () => {
  const { store, session } = await sessionOf(["a", "b", "c", "d"]);
  session.configure({ contextWindow: 4500 });
  await session.run("Go", (turn) => turn.step());
  const changes = (await collect(store.events(session.id))).filter(({ type }) => type === "context.set");
  expect(changes).toMatchObject([{ data: { reason: "prune", trigger: "auto" } }]);
});

test("a model's summary is paid for, and keeps what was appended meanwhile", async () => {
  const { session } = await sessionOf(["a", "b"]);
  const summarise = async () => {
    session.append(prompt("Meanwhile"));
    return { text: "Brief", tokens: { input: 30, output: 3 } };
  };
  await session.compact({ keepTurns: 0, summarise });
  expect(await session.context()).toMatchObject([{ summary: true }, { content: "Meanwhile" }]);
  expect(session.usage).toMatchObject({ input: 30, output: 3 });
});

test("after three failures in a row no summary is tried unasked, and a full context is refused", async () => {
  const onWarning = vi.fn();
  const { session } = await sessionOf(["a", "b", "c"], { onWarning });
  const summarise = vi.fn().mockRejectedValue(new Error("Down"));
  session.configure({ contextWindow: 1000 });

  for (let tries = 0; tries < 5; tries++) {
    const running = session.run("Go", (turn) => turn.step(), { compaction: { summarise, keepTurns: 9 } });
    await expect(running).rejects.toMatchObject({ code: "context_overflow" });
  }
  expect([summarise.mock.calls.length, onWarning.mock.calls.length]).toEqual([3, 3]);
});
