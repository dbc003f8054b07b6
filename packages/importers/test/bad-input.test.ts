import fs from "node:fs";
import { join } from "node:path";
import { MAX_LINE_BYTES } from "@turnlog/events";
import { expect, test } from "vitest";
import { call, FILE, lines, reply, result, setUp, user } from "./transcripts.ts";

const [one, two, three] = lines([user("a", "One"), reply("b", 'Two } \\" {'), user("c", "Three")]);
const ALL = ["One", 'Two } \\" {', "Three"];
const WITHOUT_TWO = ["One", "Three"];

test.each([
  ["a cut line", [one, `${two.slice(0, 90)}\n`, three], WITHOUT_TWO],
  ["a fragment before a record", [one, three.slice(0, 30), two, three], ALL],
  ["a fragment after a record", [one, two.trim(), '{"cut":"her\n', three], ALL],
  ["two records on a line", [one, two.trim(), three], ALL],
  ["a zeroed range", [one, two.slice(0, 50), "\0".repeat(4096), three], WITHOUT_TWO],
  ["a line that is no object", [one, "[1]\n", three], WITHOUT_TWO],
  ["deep nesting", [one, `{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}\n`, three], WITHOUT_TWO],
])("%s is reported, and the rest is imported", async (_name, content, expected) => {
  const store = setUp();
  const receipt = await store.add(content);

  expect(receipt.problems).toMatchObject([{ path: join(store.sources, FILE), line: 2, severity: "error" }]);
  expect(receipt.lines.malformed).toBe(1);
  expect(store.events().filter(({ type }) => type === "source.damaged")).toMatchObject([{ line: 2 }]);
  expect(store.context()).toEqual(expected);
});

test("a reply nested in a cut record is not taken for a record", async () => {
  const store = setUp();
  await store.add([one, `{"type":"progress","data":{"message":${JSON.stringify(reply("n", "Nested"))}\n`]);
  expect(store.context()).toEqual(["One"]);
});

test("a token count is read from text, and reported if it is no number", async () => {
  const store = setUp();
  const receipt = await store.add(
    lines([reply("a", "A", { output: "12" }), reply("b", "B", { output: "n/a" })]),
  );
  expect(store.dataOf("usage.reported")).toMatchObject([{ tokens: { output: 12 } }]);
  expect(receipt.problems).toMatchObject([{ line: 2, message: expect.stringContaining("output_tokens") }]);
  expect(store.context()).toEqual(["A", "B"]);
});

test("a cut last line is reported, and leaves no damage once it is finished", async () => {
  const store = setUp();
  expect((await store.add([one, two.slice(0, 40)])).problems).toMatchObject([{ line: 2, severity: "error" }]);
  expect(await store.add([one, two])).toMatchObject({ lines: { read: 1, stored: 1 }, problems: [] });
  expect(store.dataOf("source.damaged")).toEqual([]);
});

test("CRLF, a byte order mark, blank lines and no last newline change nothing", async () => {
  const store = setUp();
  const receipt = await store.add(`\ufeff${[one, two, three].join(" \n\n").trim().replaceAll("\n", "\r\n")}`);
  expect(receipt).toMatchObject({ lines: { read: 3, stored: 3 }, problems: [] });
  expect(store.context()).toEqual(ALL);
});

test("line separators, NUL and half an emoji round-trip", async () => {
  const text = "a\u2028b\u2029c\u0085d\0e\ud83d";
  const store = setUp();
  await store.add(lines([user("a", text)]));
  expect(store.context()).toEqual([text]);
});

test("other files are named and skipped, and only a missing one is an error", async () => {
  const store = setUp();
  store.write([one]);
  store.write("", "empty.jsonl");
  const others = [
    store.write('{"type":"order","id":1}\n', "a.jsonl"),
    store.write(Buffer.of(0, 255, 10), "b.png"),
  ];
  fs.symlinkSync(store.sources, join(store.sources, "loop"));
  const missing = join(store.sources, "missing.jsonl");

  const receipt = await store.run([store.sources, missing]);
  expect(receipt.files).toEqual({ imported: 1, unchanged: 0, skipped: 3, failed: 1 });
  expect(receipt.problems).toMatchObject([
    { path: missing, severity: "error" },
    ...others.map((path) => ({ path, severity: "note" })),
  ]);
});

test("a file of garbage gives a bounded list and a full count", async () => {
  const receipt = await setUp().add([one, "junk\n".repeat(5000)]);
  expect(receipt.lines.malformed).toBe(5000);
  expect(receipt.problems).toHaveLength(101);
  expect(receipt.problems.at(-1).message).toContain("4900 more");
});

test("a line of 80 MB imports", async () => {
  const store = setUp();
  const receipt = await store.add(lines([reply("a", call("c")), result("r", "c", "x".repeat(80e6))]));
  expect(receipt).toMatchObject({ lines: { stored: 2 }, problems: [] });
  expect(store.dataOf("tool.result")[0].content.length).toBe(80e6);
});

test("a line past the limit fails alone", async () => {
  const store = setUp();
  const path = store.write([one]);
  fs.truncateSync(path, one.length + MAX_LINE_BYTES + 1);
  fs.appendFileSync(path, `\n${three}`);

  expect((await store.run()).problems).toMatchObject([
    { line: 2, message: expect.stringContaining("128 MiB") },
  ]);
  expect(store.context()).toEqual(WITHOUT_TWO);
});
