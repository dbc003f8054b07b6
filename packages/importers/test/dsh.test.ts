import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { corpus, corpusTest } from "../../../test/support/corpus.ts";
import {
  called,
  chunk,
  event,
  idOf,
  imported,
  log,
  reply,
  result,
  setUpDsh,
  text,
  turn,
  usage,
  user,
  uuid,
} from "./dsh-logs.ts";
import { START } from "./transcripts.ts";

const ID = idOf();
const replace = (start, end) => ({ op: "replace", start, end });
const run = { index: 0, dt: [5, -2], texts: ["a", "b", "c"] };

const retried = [
  event("turn/start"),
  event("step/start"),
  user(uuid(1), "Go"),
  chunk({ type: "usage", usage: usage(7) }),
  chunk({ type: "finish", reason: { kind: "error" } }),
  event("llm/retry-started"),
  event("text-chunks", run),
  chunk({ type: "usage", usage: usage(10) }),
  reply(uuid(2), text("abc"), { usage: usage(10, 3) }),
  event("turn/end", { reason: { kind: "completed" } }),
];

const retriedInV2 = [
  ...retried.slice(0, 3),
  event("assistant/attempt", { stream: [{ type: "chunk", chunk: { type: "usage", usage: usage(7) } }] }),
  event("llm/retry-started"),
  reply(uuid(2), text("abc"), {
    usage: usage(10, 3),
    stream: [{ type: "text-chunks", time0: START + 60, ...run }],
  }),
  retried.at(-1),
];

const compacted = [
  user("a", "one"),
  user("b", "two"),
  ...called("c"),
  result("c", "long"),
  result("c", "short", { surfaceOp: replace(4, 4) }),
  event("compaction/summary", { usage: usage(4) }),
  user("d", "first summary", { kind: "plugin", surfaceOp: replace(0, 0) }),
  user("e", "three"),
  user("f", "second summary", { kind: "plugin", surfaceOp: replace(7, 1) }),
];

test.each([
  [0, retried],
  [2, retriedInV2],
])("in v%i each attempt is billed once, and deltas keep their times", async (version, records) => {
  const store = await imported(records, { version });

  expect(await store.sql("select input_tokens, output_tokens from model_calls order by seq")).toEqual([
    [7, 1],
    [10, 3],
  ]);
  expect(store.events(ID).filter(({ type }) => type === "assistant.chunk")).toMatchObject([
    { time: START + 60, data: { kind: "text", deltas: ["a", "b", "c"], offsets: [0, 5, 3] } },
  ]);
  expect(store.context(ID)).toEqual(["Go", "abc"]);
});

test("a fork that was migrated still shares its keys with a parent that was not", async () => {
  const store = await imported(retried);
  const records = [
    ...retriedInV2,
    event("session/end-seed", { inherited: true }),
    ...turn([uuid(3), uuid(4)], 100),
  ];
  await store.add(
    log(records, { version: 2, id: "f", parentSession: "s", isSeeded: true }),
    "f/session.v2.jsonl",
  );

  expect(
    await store.sql(
      "select source_id, relation, sum(input_tokens) from model_calls join sessions on id = session_id group by 1",
    ),
  ).toEqual([
    ["f", "fork", 100],
    ["s", null, 17],
  ]);
  expect(await store.sql("select count(*) from turns")).toEqual([[2]]);
});

test("a fork of a fork inherits up to its last tagged marker", async () => {
  const marker = event("session/end-seed", { inherited: true });
  const records = [
    ...turn("ab", 1),
    marker,
    ...turn("cd", 2),
    marker,
    ...turn("ef", 3),
    event("session/end-seed"),
  ];
  const store = await imported(records, {
    version: 3,
    parentSession: "p",
    isSeeded: true,
    createdAt: START + 110,
  });

  expect(await store.sql("select inherited from events where type = 'turn.started' order by seq")).toEqual([
    [1],
    [1],
    [0],
  ]);
});

test("ids that are not unique match between a fork and its parent, and nowhere else", async () => {
  const store = await imported([...turn("ab", 1), ...turn("cd", 10)]);
  const fork = { id: "f", parentSession: "s", seedLength: 5, origin: "subagent" };
  await store.add(log([...turn("ab", 1), ...turn("cd", 100)], fork), "f/session.jsonl");
  await store.add(log(turn("ab", 1000), { id: "other" }), "other/session.jsonl");

  expect(await store.sql("select sum(input_tokens) from model_calls")).toEqual([[1111]]);
  expect(store.dataOf("user.message", idOf("f")).map(({ origin }) => origin)).toEqual(["human", "agent"]);
});

test("replacements go by position, and a pruned result stays pruned and is no second run", async () => {
  const store = await imported(compacted);

  expect(store.context(ID)).toEqual(["second summary", "", "short", "three"]);
  expect(await store.sql("select outcome, result_chars from tool_calls")).toEqual([["ok", 4]]);
  expect(await store.sql("select purpose, input_tokens from model_calls")).toEqual([["compaction", 4]]);
});

test("a compaction still applies when damage took a message that it names", async () => {
  const store = setUpDsh();
  const receipt = await store.add(log(compacted).with(2, "\0\0\0\n"), "s/session.jsonl");

  expect(receipt.lines.malformed).toBe(1);
  expect(store.context(ID)).toEqual(["second summary", "", "short", "three"]);
});

test("v4 system messages, developer messages and unwrapped results", async () => {
  const system = (said, surfaceOp) =>
    event("system/message", { message: { content: text(said) } }, { surfaceOp });
  const records = [
    system("old", "append"),
    event("developer/message", { message: { role: "developer", content: text("note") } }),
    ...called("c"),
    event("tool/result", { message: { role: "tool", toolCallId: "c", content: text("no"), isError: true } }),
    system("new", { op: "replace", startSeq: 0, endSeq: 0 }),
    event("request/header", { header: { config: { model: "m" } } }),
    event("plugin/unknown"),
  ];
  const store = await imported(records, { version: 4 });

  expect(store.context(ID)).toEqual(["new", "note", "", "no"]);
  expect(await store.sql("select outcome from tool_calls")).toEqual([["error"]]);
  expect(store.receipt.lines).toMatchObject({ kept: 2, malformed: 0 });
});

test("the earliest logs have flat messages without ids", async () => {
  const store = await imported([
    event("steering/message", { content: text("Go"), source: { kind: "user" } }),
    event("assistant/message", {
      content: [{ type: "tool-call", id: "c", name: "read", arguments: "{}" }],
      provenance: { model: "early" },
      usage: usage(3),
    }),
    event("tool/result", { callId: "c", content: text("read"), isError: false }),
  ]);

  expect(store.context(ID)).toEqual(["Go", "", "read"]);
  expect(await store.sql("select model from model_calls")).toEqual([["early"]]);
});

test("outcomes come from approvals, hooks, error codes and exit codes", async () => {
  const failed = (id, code?) => result(id, "Error", { isError: true, code });
  const approval = (callId, outcome) => [
    ...called(callId),
    event("approval/asked", { id: "a", callId }),
    event("approval/decided", { id: "a", outcome }),
  ];
  const store = await imported([
    ...[...approval("allowed", "allowed-once"), result("allowed", "oops\n[exit code: 2]")],
    ...[...approval("rejected", "rejected"), failed("rejected")],
    ...[...approval("withdrawn", "cancelled"), failed("withdrawn")],
    event("approval/policy", { policy: "never" }),
    ...[...approval("never", "rejected"), failed("never")],
    ...[
      ...called("hooked"),
      event("hook/result", { point: "PreToolUse", decision: "block" }),
      failed("hooked"),
    ],
    ...[...called("crashed"), failed("crashed", "TOOL_OUTCOME_UNKNOWN")],
    ...[...called("quoted", "read"), result("quoted", "[exit code: 2]")],
  ]);

  expect(
    await store.sql("select call_id, outcome, decided_by, exit_code from tool_calls order by seq"),
  ).toEqual([
    ["allowed", "error", "user", 2],
    ["rejected", "denied", "user", null],
    ["withdrawn", "cancelled", null, null],
    ["never", "denied", "policy", null],
    ["hooked", "denied", "hook", null],
    ["crashed", "unknown", null, null],
    ["quoted", "ok", null, null],
  ]);
});

test("arguments that do not parse stay as text", async () => {
  const store = await imported(called("c", "bash", '{"command":"rm'));
  expect(await store.sql("select args ->> '$', args_parsed from tool_calls")).toEqual([
    ['{"command":"rm', 0],
  ]);
});

test("a call that code made is audited, and is not in the context", async () => {
  const nested = { parentCallId: "c", subCallId: "c:1", name: "bash", arguments: { command: "make" } };
  const store = await imported([
    ...called("c", "run_code", "{}"),
    event("tool/code-dispatch-start", nested),
    event("tool/code-dispatch", { ...nested, isError: true, content: text("inner") }),
    result("c", "outer"),
  ]);

  expect(await store.sql("select command, outcome from tool_calls order by seq")).toEqual([
    [null, "ok"],
    ["make", "error"],
  ]);
  expect(store.context(ID)).toEqual(["", "outer"]);
});

test("only the newest generation in a folder is read", async () => {
  const store = setUpDsh();
  store.write(log(turn("ab", 1), { version: 2 }), "home/sessions/--app--/s/session.v2.jsonl");
  store.write(log(turn("ab", 2), { version: 10 }), "home/sessions/--app--/s/session.v10.jsonl");
  store.write(log(turn("ab", 4)), "home/sessions/--app--/s/session.jsonl");
  await store.run([], { env: { HOME: store.sources, DSH_HOME: join(store.sources, "home") } });

  expect(await store.sql("select input_tokens from model_calls")).toEqual([[2]]);
});

test("a log whose header is damaged is named by its folder", async () => {
  const store = setUpDsh();
  await store.add(log(retried).with(0, '{"type":"sess\n'), "s/session.jsonl");
  expect(store.context(ID)).toEqual(["Go", "abc"]);
});

test("a log imported in pieces gives the same views as one imported whole", async () => {
  const bytes = Buffer.from(log([...compacted, ...retried], { parentSession: "p", seedLength: 5 }).join(""));
  const whole = setUpDsh();
  await whole.add(bytes, "s/session.jsonl");

  const cuts = fc.array(fc.integer({ min: 1, max: bytes.length }), { maxLength: 4 });
  const property = fc.asyncProperty(cuts, async (ends) => {
    const pieces = setUpDsh();
    for (const end of [...ends.sort((a, b) => a - b), bytes.length]) {
      await pieces.add(bytes.subarray(0, end), "s/session.jsonl");
    }
    expect(pieces.views()).toEqual(whole.views());
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
}, 30_000);

corpusTest("real logs give the expected totals, in either order", async () => {
  const expected = JSON.parse(fs.readFileSync(join(corpus, "expected.json"), "utf8"));
  async function totals(...names) {
    const store = setUpDsh();
    for (const name of names) await store.run([join(corpus, "dsh", `${name}.jsonl`)]);
    const [row] = await store.sql(`select sum(input_tokens), sum(output_tokens), sum(cache_read_tokens),
      sum(cache_write_tokens), (select count(*) from tool_calls) from model_calls`);
    return row;
  }

  const fork = Object.values(expected["dsh/v0-fork-*.jsonl"]);
  expect(await totals("v0-fork-parent", "v0-fork-child")).toEqual(fork);
  expect(await totals("v0-fork-child", "v0-fork-parent")).toEqual(fork);
  expect((await totals("v0-fork-child"))[0]).toBe(2982);
  expect(await totals("v3-retry")).toEqual([...Object.values(expected["dsh/v3-retry.jsonl"]), 0]);

  const receipt = await setUpDsh().run([join(corpus, "dsh")]);
  expect(receipt).toMatchObject({ sessions: 12, lines: { malformed: 0 } });
});
