import { expect, test } from "vitest";
import {
  at,
  fact,
  logOf,
  prompt,
  reply,
  text,
  toolCall,
  toolResult,
  toolUse,
  turnEnded,
  turnStarted,
} from "../../../test/support/facts.ts";
import { readTranscript } from "../src/index.ts";

const transcriptOf = async (events, range?) => [...readTranscript(await logOf(events), range)];
const ofKind = (entries, kind) => entries.filter((entry) => entry.kind === kind);

test("a prompt opens a turn, unless a marked turn is open", async () => {
  const events = [
    ...[prompt("hint", "injected"), prompt("1"), reply("."), prompt("2"), turnStarted()],
    ...[prompt("steer"), turnEnded(), turnStarted(), prompt("3")],
  ];
  expect(ofKind(await transcriptOf(events), "user").map((entry) => entry.turn)).toEqual([null, 1, 2, 2, 3]);
});

test("a call is told once, as it ran, and its result names it", async () => {
  const events = [
    reply([toolUse("a", "bash", { command: "asked" })]),
    at(2000, toolCall("a", "bash", { command: "ran" })),
    at(2250, toolResult("a", "no", "error")),
  ];
  expect((await transcriptOf(events)).slice(1)).toMatchObject([
    { kind: "call", seq: 2, args: { command: "ran" }, requestedArgs: { command: "asked" } },
    { kind: "result", name: "bash", callSeq: 2, outcome: "error", durationMs: 250 },
  ]);
});

test("a call that never ran is still told", async () => {
  const entries = await transcriptOf([reply([toolUse("a"), toolUse("b")]), toolResult("a", "", "denied")]);
  expect(ofKind(entries, "call").map((entry) => entry.callId)).toEqual(["a", "b"]);
});

test("an aborted stream shows as a partial reply, and a finished one only once", async () => {
  const chunk = (...deltas) => fact("assistant.chunk", { deltas });
  const entries = await transcriptOf([
    chunk("Wh", "ole"),
    reply("Whole"),
    chunk("Ha"),
    chunk("lf"),
    turnEnded("cancelled"),
  ]);
  expect(ofKind(entries, "assistant")).toMatchObject([
    { content: "Whole" },
    { content: [text("Half")], partial: true },
  ]);
});

test("what a rewind left behind is marked, until another rewind returns to it", async () => {
  const rewind = (base) => fact("context.set", { reason: "rewind", base });
  const rewound = async (events) =>
    ofKind(await transcriptOf(events), "user")
      .filter((entry) => entry.rewound)
      .map((entry) => entry.content);
  const events = [prompt("a"), prompt("b"), rewind(1), prompt("c")];
  expect(await rewound(events)).toEqual(["b"]);
  expect(await rewound([...events, rewind(2)])).toEqual(["c"]);
});
