import { findCut, readCheckpoints } from "@turnlog/checkpoints";
import { expect, test } from "vitest";
import {
  fact,
  logOf,
  prompt,
  reply,
  scratchStore,
  toolCall,
  toolResult,
  toolUse,
  turnEnded,
  turnStarted,
  usage,
} from "../../../test/support/facts.ts";
import { collect, totalsOf } from "../../../test/support/live.ts";

const checkpoint = (name) => fact("checkpoint.created", { name });
const turn = [
  turnStarted(),
  prompt("Go"),
  reply([toolUse("c")]),
  toolCall("c"),
  checkpoint("mid"),
  toolResult("c"),
  turnEnded(),
];

test("a cut never falls between a call and its result", async () => {
  const log = await logOf([...turn, prompt("More"), toolCall("d")]);
  const targets = [{ turn: 0 }, { turn: 1 }, { at: 6 }, { checkpoint: "mid" }, {}];
  expect(targets.map((target) => findCut(log, target))).toEqual([0, 7, 6, 2, 8]);
  expect(() => findCut(log, { at: 4 })).toThrow("Use seq 2 or 6.");
});

test.each([
  [{ at: 99 }, "seqs 0 to 7"],
  [{ turn: 2 }, "It has 1 turn"],
  [{ checkpoint: "end" }, 'It has "mid"'],
  [{ turn: 1, at: 1 }, "only one"],
])("%j is refused", async (target, message) => {
  const log = await logOf(turn);
  expect(() => findCut(log, target)).toThrow(message);
});

test("a checkpoint's name moves when it is used again", async () => {
  const log = await logOf(["a", "b", "a"].map(checkpoint));
  expect(readCheckpoints(log)).toMatchObject([
    { name: "b", seq: 2 },
    { name: "a", seq: 3 },
  ]);
});

test("a rewound turn leaves the context, and stays in the transcript and the audit", async () => {
  const store = await scratchStore();
  const session = await store.create();
  await session.checkpoint("start");
  for (const event of turn) session.append(event);
  await session.rewind({ checkpoint: "start" });

  expect(await session.context()).toEqual([]);
  const entries = await collect(store.transcript(session.id));
  expect(entries.find(({ kind }) => kind === "call")).toMatchObject({ rewound: true });
  expect(await store.sql("select rewound from tool_calls")).toEqual([{ rewound: 1 }]);
});

test("a fork of a context that was compacted in the middle of a step counts that step once", async () => {
  const store = await scratchStore();
  const session = await store.create();
  const step = [fact("step.started", { requestId: "r" }), usage("r", 9, 1), reply("Hi", { requestId: "r" })];
  const kept = fact("context.set", { reason: "compaction", items: [{ from: 5, to: 6 }] });
  for (const event of [turnStarted(), prompt("Go"), ...step, turnEnded(), kept]) session.append(event);
  await session.close();

  await store.fork(session.id);
  expect(await totalsOf(store)).toEqual({ turns: 1, messages: 2, model_calls: 1, tool_calls: 0, steps: 1 });
});
