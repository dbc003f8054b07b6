import { derivedId } from "@turnlog/events";
import { expect, test } from "vitest";
import { corpus, corpusTest } from "../../../test/support/corpus.ts";
import { expectCorpusTotals, expectPiecesToEqualWhole, jsonl, setUpSql } from "./pi-claw-support.ts";

const NAME = "2026-03-01T10-00-00-000Z_one.jsonl";
const at = (second) => new Date(Date.UTC(2026, 2, 1, 10, 0, second)).toISOString();
const header = (more = {}) => ({
  type: "session",
  version: 3,
  id: "one",
  timestamp: at(0),
  cwd: "/app",
  ...more,
});
const message = (fields, more = {}) => ({ type: "message", message: fields, ...more });
const user = (content, more = {}) => message({ role: "user", content }, more);
const reply = (content, stopReason = "stop") =>
  message({ role: "assistant", content, stopReason, model: "m", usage: { input: 10, output: 5 } });
const call = (id) => ({ type: "toolCall", id, name: "bash", arguments: { command: "make" } });
const failure = (toolCallId, content) => message({ role: "toolResult", toolCallId, content, isError: true });
const command = (more = {}) => message({ role: "bashExecution", command: "ls", output: "a.txt", ...more });

const timed = (entries) => entries.map((entry, index) => ({ timestamp: at(index + 1), ...entry }));
const linked = (entries) =>
  timed(entries).map((entry, index) => ({
    id: `e${index}`,
    parentId: index ? `e${index - 1}` : null,
    ...entry,
  }));

const tree = jsonl([
  header(),
  ...linked([
    user("Öne"),
    reply("1"),
    user("Two"),
    reply("2"),
    user("Wrong"),
    reply([call("c")], "aborted"),
    { type: "branch_summary", summary: "Tried", parentId: "e3" },
    command({ excludeFromContext: true }),
    command(),
    { type: "compaction", summary: "Summary", firstKeptEntryId: "e2" },
    user("Three"),
    { type: "session_info", name: "Named" },
  ]),
]);

test("the context leaves out abandoned branches and hidden commands, before and after a compaction", async () => {
  const { add, seen, rows } = await setUpSql();
  await add(tree.slice(0, tree.lastIndexOf("\n", tree.indexOf('"compaction"')) + 1), NAME);
  expect(await seen()).toEqual(["Öne", "1", "Two", "2", "Tried", "!ls", "a.txt"]);

  await add(tree, NAME);
  expect(await seen()).toEqual(["Summary", "Two", "2", "Tried", "!ls", "a.txt", "Three"]);
  expect(await rows("select outcome, rewound from tool_calls")).toEqual([["unanswered", 1]]);
  expect(await rows("select text from messages where origin = 'command' order by seq")).toEqual([
    ["!!ls"],
    ["!ls"],
  ]);
  expect(await rows("select title, cwd from sessions")).toEqual([["Named", "/app"]]);
});

test("results and turns take their outcomes from pi's wording", async () => {
  const { add, rows } = await setUpSql();
  const entries = [
    user("Go"),
    reply(["a", "b", "c", "d"].map(call), "toolUse"),
    failure("a", "oops\n\nCommand exited with code 2"),
    failure("b", "Command aborted"),
    failure("c", "Tool execution was blocked"),
    failure("d", "Skipped due to queued user message."),
    reply([], "error"),
    user("Again"),
    reply([], "error"),
    reply("Retried"),
  ];
  await add(jsonl([header(), ...linked(entries)]), NAME);

  expect(await rows("select outcome, exit_code from tool_calls order by seq")).toEqual([
    ["error", 2],
    ["cancelled", null],
    ["denied", null],
    ["not_started", null],
  ]);
  expect(await rows("select outcome from turns order by turn")).toEqual([["failed"], ["completed"]]);
});

test("a migrated file and its fork count once", async () => {
  const { add, counts, seen, rows } = await setUpSql();
  const history = [user("One"), reply([call("c")], "toolUse"), user("Two"), reply("2")];
  const compaction = { type: "compaction", summary: "Summary" };
  const fork = header({ id: "two", timestamp: at(30), parentSession: `C:\\pi\\${NAME}` });
  await add(jsonl([fork, ...linked([...history, user("Own", { timestamp: at(31) })])]), "fork.jsonl");

  const id = derivedId("pi", "one");
  await add(
    jsonl([
      header({ version: undefined }),
      ...timed([...history, { ...compaction, firstKeptEntryIndex: 3 }]),
    ]),
    NAME,
  );
  expect(await seen(id)).toEqual(["Summary", "Two", "2"]);

  await add(jsonl([header(), ...linked([...history, { ...compaction, firstKeptEntryId: "e2" }])]), NAME);
  expect(await seen(id)).toEqual(["Summary", "Two", "2"]);
  expect(await counts()).toEqual([3, 1, 10]);
  expect(await rows("select distinct session_id from model_calls")).toEqual([[id]]);
  expect(await rows("select parent_id from sessions where source_id = 'two'")).toEqual([[id]]);
});

test("a file whose header is damaged is known by its name", async () => {
  const { add, rows } = await setUpSql();
  expect((await add("\0".repeat(20) + tree.slice(20), NAME)).lines.malformed).toBe(1);
  expect(await rows("select source, source_id from sessions")).toEqual([["pi", "one"]]);
});

test("pieces give the same as the whole", () => expectPiecesToEqualWhole(tree, NAME));

corpusTest("the corpus has the expected totals", () => expectCorpusTotals(corpus, "pi"));
