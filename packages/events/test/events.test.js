import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as events from "../src/index.ts";

const { assertFact, cut, derivedId, excerpt, isFact, isId, isTime, MAX_NESTING, nestsTooDeep, newId } =
  events;
const seeded = { seed: 1 };

describe("validation", () => {
  test.each([
    ["user.message", { content: "hello" }],
    ["tool.call", { callId: "c1", name: "bash" }],
    ["turn.ended", {}],
    ["turn.started", { notInTheSchema: 1 }],
    ["x.mine", { any: ["thing"] }],
  ])("%s needs few fields", (type, data) => {
    expect(isFact({ type, data })).toBe(true);
  });

  test.each([
    ["tool.call", { callId: "c1" }, "data.name"],
    ["user.message", { content: [{ type: "text", text: 5 }] }, "data.content[0].text"],
    ["usage.reported", { tokens: { input: -1, output: 0 } }, "data.tokens.input"],
    ["usage.reported", { tokens: { input: 1, output: 1, cache_read: 9 } }, "cache_read"],
    [
      "source.captured",
      { path: "a", offset: 0, length: 1, digest: "0".repeat(64), blob: "../a" },
      "data.blob",
    ],
    ["x.mine", [], "data"],
    ["x.", {}, 'Name your own types "x.<name>"'],
    ["constructor", {}, "Unknown event type"],
  ])("a bad %s is refused with the cause", (type, data, cause) => {
    const error = { code: "invalid_event", message: expect.stringContaining(cause) };
    expect(() => assertFact({ type, data })).toThrow(expect.objectContaining(error));
  });

  test("a time is whole milliseconds that ISO 8601 can show", () => {
    expect([0, Date.parse("9999-12-31T23:59:59.999Z")].every(isTime)).toBe(true);
    expect([-1, 1.5, Number.NaN, "5", Date.UTC(10_000, 0)].some(isTime)).toBe(false);
  });
});

describe("ids", () => {
  test("new ids are distinct", () => {
    const ids = Array.from({ length: 1000 }, () => newId());
    expect(new Set(ids).size).toBe(1000);
    expect(ids.every(isId)).toBe(true);
  });

  test("a derived id never changes, since machines must agree on it", () => {
    expect(derivedId("claude-code", "abc")).toBe("18N8MRCHRD2ZYEXRX2VH3KTGEJ");
  });

  test("a derived id depends on where its parts are split", () => {
    expect(derivedId("ab", "c")).not.toBe(derivedId("a", "bc"));
    fc.assert(
      fc.property(fc.string(), (part) => isId(derivedId(part))),
      seeded,
    );
  });
});

describe("nesting", () => {
  test("the limit is exact, whatever brackets and escapes the strings hold", () => {
    const tricky = fc.string({ unit: fc.constantFrom("[", "]", "{", "}", '"', "\\", "a") });
    const depths = fc.integer({ min: MAX_NESTING - 2, max: MAX_NESTING + 2 });
    const property = fc.property(tricky, depths, (text, depth) => {
      let value = text;
      for (let level = 0; level < depth; level++) value = level % 2 ? [text, value] : { [text]: value };
      expect(nestsTooDeep(JSON.stringify(value))).toBe(depth > MAX_NESTING);
    });
    fc.assert(property, seeded);
  });

  test("width is not depth", () => {
    expect(nestsTooDeep(JSON.stringify(Array(5000).fill({})))).toBe(false);
  });
});

describe("text", () => {
  test("shortened text keeps to its length and splits no character", () => {
    const texts = fc.string({ unit: fc.constantFrom("😀", "a", " ", "\n", "界"), maxLength: 30 });
    const property = fc.property(texts, fc.integer({ min: 1, max: 20 }), (text, length) => {
      for (const short of [cut(text, length), excerpt(text, length)]) {
        expect(short.length).toBeLessThanOrEqual(length);
        expect(short.isWellFormed()).toBe(true);
      }
    });
    fc.assert(property, seeded);
  });

  test("an excerpt is one line, with an ellipsis only where more follows", () => {
    expect(excerpt("  fix\n\nthe   build \n", 13)).toBe("fix the build");
    expect(excerpt("fix the build now", 13)).toBe("fix the buil…");
  });

  test("what was said leaves out reasoning and calls", () => {
    const call = { type: "tool_use", callId: "c1", name: "bash" };
    const content = [
      { type: "reasoning", text: "hm" },
      { type: "text", text: "a" },
      call,
      { type: "text", text: "b" },
    ];
    expect(events.textOf(content)).toBe("a\nb");
    expect(events.toolUsesOf(content)).toEqual([call]);
  });

  test("the leaves of a value are its contents, not its keys", () => {
    expect(events.leavesOf({ a: [1, null, { b: "x" }], c: false })).toEqual(["1", "x", "false"]);
  });
});
