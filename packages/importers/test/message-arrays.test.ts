import { expect, test } from "vitest";
import { JsonDocument } from "../src/decoding/json-document.ts";
import { expectPiecesToEqualWhole, jsonl, setUpSql } from "./pi-claw-support.ts";

const call = (id, text) => ({ id, type: "function", function: { name: "bash", arguments: text } });
const openai = [
  { role: "system", content: "Be brief" },
  { role: "user", content: "Gö" },
  { role: "assistant", content: null, tool_calls: [call("a", '{"command":"ls"}'), call("b", "{oops")] },
  { role: "tool", tool_call_id: "a", content: "a.txt" },
  { role: "tool", tool_call_id: "b", content: "?" },
  {
    role: "assistant",
    content: "Done",
    usage: { prompt_tokens: 10, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 4 } },
  },
];
const pretty = (value) => JSON.stringify(value, null, 2);

test.each([
  ["a bare array", JSON.stringify(openai)],
  ["an array with a message a line", `[\n${openai.map((message) => JSON.stringify(message)).join(",\n")}\n]`],
  [
    "an object saved on Windows",
    `\ufeff${pretty({ messages: openai, model: "m" }).replaceAll("\n", "\r\n")}`,
  ],
  ["JSON Lines", jsonl(openai)],
  ["JSON Lines saved on Windows", `\ufeff${jsonl(openai).replaceAll("\n", "\r\n\r\n")}`],
])("OpenAI messages as %s", async (_form, text) => {
  const { add, seen, rows } = await setUpSql();
  await add(text, "chat.json");
  expect(await seen()).toEqual(["Be brief", "Gö", "", "a.txt", "?", "Done"]);
  expect(await rows("select args from tool_calls order by seq")).toEqual([['{"command":"ls"}'], ['"{oops"']]);
  expect(await rows("select input_tokens, cache_read_tokens from model_calls")).toEqual([[6, 4]]);
  await expectPiecesToEqualWhole(text, "chat.json");
});

test("Anthropic messages, with their system prompt and tools", async () => {
  const { add, rows, dataOf, layout } = await setUpSql();
  const messages = [
    { role: "user", content: "Go" },
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "bash", input: { command: "ls" } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "No", is_error: true }] },
  ];
  const tools = [{ name: "bash", input_schema: { type: "object" } }];
  await add(pretty({ system: [{ type: "text", text: "Be brief" }], tools, messages }), "chat.json");

  expect(await rows("select command, outcome, turn from tool_calls")).toEqual([["ls", "error", 1]]);
  expect(dataOf("session.configured", layout.sessionIds()[0])).toEqual([
    { system: "Be brief", tools: [{ name: "bash", inputSchema: { type: "object" } }] },
  ]);
});

test("each line of a fine-tuning file is a session", async () => {
  const { add, counts } = await setUpSql();
  const text = jsonl(Array(3).fill({ messages: openai }));
  expect((await add(text, "train.jsonl")).sessions).toBe(3);
  expect(await counts()).toEqual([3, 6, 15]);
  await expectPiecesToEqualWhole(text, "train.jsonl");
});

test("files of one name and opening stay apart, and each counts once when saved again", async () => {
  const { add, counts } = await setUpSql();
  for (const more of [[], [{ role: "user", content: "More" }]]) {
    for (const folder of ["a", "b", "c"]) {
      await add(pretty([...openai, { role: "assistant", content: folder }, ...more]), `${folder}/chat.json`);
    }
  }
  expect(await counts()).toEqual([6, 6, 15]);
});

test.each([
  pretty({ name: "app" }),
  pretty([{ role: "user", name: "ann" }]),
  pretty([{ messages: [{ line: 1 }] }]),
  '{"messages":[]}',
  '{"messages":[{"line":1},{"li',
  `{\n"examples": [\n${JSON.stringify(openai[1])}\n]\n}`,
  `# Notes\n${JSON.stringify(openai[1])}\n`,
])("a file of another kind is skipped: %j", async (text) => {
  const { add } = await setUpSql();
  expect(await add(text, "other.json")).toMatchObject({
    files: { skipped: 1 },
    problems: [{ severity: "note" }],
  });
});

test("a cut-off file is damaged, and keeps its whole messages", async () => {
  const { add, seen } = await setUpSql();
  expect((await add(pretty(openai).slice(0, -30), "chat.json")).lines.malformed).toBe(1);
  expect(await seen()).toEqual(["Be brief", "Gö", "", "a.txt", "?"]);
});

test.each([jsonl(openai), "text", `[${"1,".repeat(600_000)}`])(
  "the decoder gives up before the end (%#)",
  (text) => {
    expect([...new JsonDocument().push(Buffer.from(text))]).toMatchObject([{ records: [{}] }]);
  },
);
