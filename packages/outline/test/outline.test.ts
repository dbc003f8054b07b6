import { expect, test } from "vitest";
import { fact, logOf, prompt, reply, toolCall, toolUse, turnEnded } from "../../../test/support/facts.ts";
import { readOutline } from "../src/index.ts";

test("each turn has its prompt, its last answer, its tools and its place", async () => {
  const log = await logOf([
    ...[
      prompt("Build"),
      reply("Looking"),
      reply([toolUse("a")]),
      toolCall("a"),
      toolCall("b"),
      reply("Built"),
      turnEnded(),
    ],
    ...[prompt("Ship"), fact("context.set", { reason: "rewind", base: 7 })],
  ]);
  expect(readOutline(log)).toMatchObject([
    {
      turn: 1,
      seq: 1,
      endSeq: 7,
      prompt: "Build",
      answer: "Built",
      tools: [{ name: "bash", calls: 2 }],
      outcome: "completed",
      rewound: false,
    },
    { turn: 2, seq: 8, prompt: "Ship", answer: "", outcome: null, rewound: true },
  ]);
});
