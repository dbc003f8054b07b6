import { expect, test } from "vitest";
import { corpus, corpusTest } from "../../../test/support/corpus.ts";
import { expectCorpusTotals, expectPiecesToEqualWhole, jsonl, setUpSql } from "./pi-claw-support.ts";

const ID = "session-1775000000000-0";
const NAME = "session-1775000000000.json";
const say = (role, text) => ({ blocks: [{ text, type: "text" }], role });
const usage = (input) => ({ input_tokens: input, output_tokens: 5 });
const reply = (text, input = 10) => ({ ...say("assistant", text), usage: usage(input) });
const call = (id, input) => ({
  blocks: [{ id, input, name: "bash", type: "tool_use" }],
  role: "assistant",
  usage: usage(1),
});
const result = (id, output, isError = false) => ({
  blocks: [{ is_error: isError, output, tool_name: "bash", tool_use_id: id, type: "tool_result" }],
  role: "tool",
});

const document = (messages) => JSON.stringify({ messages, version: 1 });
const lines = (messages, meta = {}, notes: object[] = []) =>
  jsonl([
    { created_at_ms: 1775000000000, session_id: ID, type: "session_meta", version: 1, ...meta },
    ...notes,
    ...messages.map((message) => ({ message, type: "message" })),
  ]);

const work = [
  say("user", "Gö"),
  call("a", '{}{"command":"make"}'),
  result("a", JSON.stringify({ stdout: "", returnCodeInterpretation: "exit_code:2" })),
  call("b", '{"command":"rm'),
  result("b", "tool 'bash' denied by user approval prompt", true),
  reply("Done"),
];

test.each([
  [NAME, document(work)],
  [`${ID}.jsonl`, lines(work)],
])("%s gives arguments, outcomes and a time", async (name, text) => {
  const { add, rows } = await setUpSql();
  await add(text, name);
  expect(await rows("select args, outcome, exit_code, decided_by from tool_calls order by seq")).toEqual([
    ['{"command":"make"}', "error", 2, null],
    [JSON.stringify('{"command":"rm'), "denied", null, "user"],
  ]);
  expect(await rows("select started_at from sessions")).toEqual([["2026-03-31T23:33:20.000Z"]]);
  await expectPiecesToEqualWhole(text, name);
});

test("a file saved again counts once, and a session like it counts by itself", async () => {
  const { add, counts } = await setUpSql();
  await add(document(work), NAME);
  await add(document([...work, say("user", "Gö"), reply("Done")]), NAME);
  expect(await counts()).toEqual([2, 2, 20]);

  await add(document(work), "session-1775000000001.json");
  expect(await counts()).toEqual([3, 4, 35]);
});

test.each([false, true])("snapshots, compaction and forks count once (reversed: %s)", async (isReversed) => {
  const { add, counts, rows } = await setUpSql();
  const kept = [say("user", "Two"), reply("2", 20)];
  const compacted = [say("system", "Summary"), ...kept, say("user", "Three"), reply("3", 30)];
  const compaction = [{ type: "compaction", count: 1, removed_message_count: 6, summary: "Summary" }];
  const fork = { session_id: "fork", created_at_ms: 1775000009000, fork: { parent_session_id: ID } };
  const files = [
    [lines(work), `${ID}.rot-1775000001000.jsonl`],
    [lines([...work, ...kept]), `${ID}.rot-1775000002000.jsonl`],
    [lines(compacted, {}, compaction), `${ID}.jsonl`],
    [lines([...compacted, say("user", "Four"), reply("4", 40)], fork, compaction), "fork.jsonl"],
  ];
  for (const [text, name] of isReversed ? files.toReversed() : files) {
    expect((await add(text, name)).problems).toEqual([]);
  }

  expect(await counts()).toEqual([4, 2, 30]);
  expect(
    await rows("select source_id from messages m join sessions s on s.id = m.session_id where text = '2'"),
  ).toEqual([[ID]]);
});

test("a file that is cut off is damaged, and keeps its whole messages", async () => {
  const { add, counts } = await setUpSql();
  expect((await add(document(work).slice(0, 40), NAME)).problems).toMatchObject([{ severity: "error" }]);
  expect((await add(document(work).slice(0, -40), NAME)).lines.malformed).toBe(1);
  expect(await counts()).toEqual([1, 2, 10]);
});

corpusTest("the corpus has the expected totals", () => expectCorpusTotals(corpus, "claw"));
