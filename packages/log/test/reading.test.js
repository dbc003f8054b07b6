import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { Layout, LogReader, repairLog, resumeLog } from "../src/index.ts";
import { editLines, editText, failure, numbered, readLog, said, shapeOf, writeLog } from "./sample-log.js";

describe("cursors", () => {
  test("reading goes on from the writer's head", async () => {
    const paths = await writeLog(scratch(), numbered(2));
    await using writer = await resumeLog(paths);
    writer.append(said("界\u2028"));
    const cursor = writer.head;
    writer.append(said("later"));
    await writer.flush();

    using log = new LogReader(paths);
    expect(log.holds(cursor)).toBe(true);
    expect([...log.entries(cursor)]).toMatchObject([{ seq: 4, ...said("later") }]);
  });

  test("a cursor fails once the log is cut, regrown or rewritten", async () => {
    const paths = await writeLog(scratch(), numbered(2));
    const original = fs.readFileSync(paths.log);
    using first = new LogReader(paths);
    const cursor = { ...first.head().position, logId: first.logId };
    const holds = () => {
      using log = new LogReader(paths);
      return log.holds(cursor);
    };

    editLines(paths, (lines) => lines.pop());
    expect(holds()).toBe(false);

    await using writer = await resumeLog(paths);
    writer.append({ ...said("message X"), time: 2000 });
    await writer.flush();
    expect(writer.head.offset).toBe(cursor.offset);
    expect(holds()).toBe(false);

    fs.writeFileSync(paths.log, original);
    expect(holds()).toBe(true);
    await repairLog(paths);
    expect(holds()).toBe(false);
  });

  test("a reader sees the log as it was opened, without its unfinished line", async () => {
    const paths = await writeLog(scratch(), numbered(1));
    fs.appendFileSync(paths.log, '{"seq":2');
    using log = new LogReader(paths);
    await repairLog(paths);

    expect(log.tailLength).toBe(8);
    expect(shapeOf(log.entries())).toEqual([0, 1]);
  });

  test("closing a reader twice does not close another's file", async () => {
    const paths = await writeLog(scratch());
    const first = new LogReader(paths);
    first.close();
    using second = new LogReader(paths);
    first.close();
    expect(shapeOf(second.entries())).toEqual([0]);
  });

  test("a missing session is named", () => {
    expect(() => new LogReader(new Layout(scratch()).session("gone"))).toThrow(
      failure("session_not_found", "gone"),
    );
  });
});

describe("damage", () => {
  test.each([
    [
      "a changed byte",
      (lines) => lines.splice(2, 1, lines[2].replace("message 2", "massage 2")),
      [0, 1, "!", 3, 4, 5],
    ],
    ["a changed hash", (lines) => lines.splice(2, 1, lines[2].replace(/."}$/, 'x"}')), [0, 1, "!", 3, 4, 5]],
    ["a foreign line", (lines) => lines.splice(2, 0, "<<<<<<< HEAD"), [0, 1, "!", 2, 3, 4, 5]],
    ["repeated lines", (lines) => lines.splice(4, 0, lines[1], lines[2]), [0, 1, 2, 3, "!", 4, 5]],
    ["a removed line", (lines) => lines.splice(2, 1), [0, 1, "!", 4, 5]],
    ["fused lines", (lines) => lines.splice(2, 2, lines[2].slice(0, 30) + lines[3]), [0, 1, "!", 4, 5]],
    [
      "a zeroed range",
      (lines) => lines.splice(1, 2, "\0".repeat(200) + lines[2].slice(20)),
      [0, "!", 3, 4, 5],
    ],
    ["a damaged header", (lines) => lines.splice(0, 1, lines[0].slice(5)), ["!", 1, 2, 3, 4, 5]],
  ])("reading goes on past %s", async (_, edit, shape) => {
    const paths = await writeLog(scratch(), numbered(5));
    editLines(paths, edit);
    expect(shapeOf(readLog(paths))).toEqual(shape);
  });

  test("no changed byte goes unnoticed, or alters an event that is read", async () => {
    const paths = await writeLog(scratch(), numbered(3));
    const clean = readLog(paths);
    const original = fs.readFileSync(paths.log);

    for (let at = 0; at < original.length; at++) {
      fs.writeFileSync(paths.log, original.with(at, original[at] ^ 1));
      using log = new LogReader(paths);
      const entries = [...log.entries()];
      const good = entries.filter((entry) => entry.type !== "damage");

      expect(good.length < entries.length || log.tailLength > 0).toBe(true);
      expect(good).toEqual(good.map((event) => clean[event.seq]));
      expect(good.length).toBeGreaterThanOrEqual(clean.length - 2);
    }
  });

  test("events() refuses damage in its range alone, and names the way out", async () => {
    const paths = await writeLog(scratch(), numbered(5));
    editText(paths, "message 3", "massage 3");
    using log = new LogReader(paths);

    expect(shapeOf([...log.events(0, 2), ...log.events(4)])).toEqual([0, 1, 2, 4, 5]);
    expect(() => [...log.events(2, 4)]).toThrow(failure("log_damaged", `verify ${paths.id} --repair`));
  });

  test("newestFirst finds an event whose neighbour's hash is damaged", async () => {
    const paths = await writeLog(scratch(), numbered(3));
    editLines(paths, (lines) => lines.splice(2, 1, lines[2].replace(/."}$/, 'x"}')));
    using log = new LogReader(paths);
    expect(shapeOf(log.newestFirst("user.message"))).toEqual([3, 1]);
  });
});

describe("seeking agrees with a plain scan", () => {
  const event = fc
    .tuple(fc.constantFrom("title", "decoy", "plain"), fc.constantFrom(0, 0, 50, 700, 9000, 40_000))
    .map(([kind, length]) => {
      const text = "a".repeat(length);
      if (kind === "title") return { type: "title.set", data: { title: text } };
      return kind === "decoy" ? { type: "x.a", data: { type: "title.set", text } } : said(text);
    });
  const events = fc.array(event, { maxLength: 50, size: "max" });
  const ranges = fc.array(fc.tuple(fc.integer({ min: -1, max: 52 }), fc.integer({ min: -1, max: 52 })), {
    minLength: 8,
  });
  const isTitle = (entry) => entry.type === "title.set";
  const isGood = (entry) => entry.type !== "damage";

  test("in a sound log", async () => {
    const dir = scratch();
    const property = fc.asyncProperty(events, ranges, async (events, ranges) => {
      using log = new LogReader(await writeLog(dir, events));
      const all = [...log.entries()];
      expect(log.head().position).toEqual({ seq: events.length, hash: all.at(-1).hash, offset: log.length });

      for (const [from, to] of ranges) {
        const upTo = all.filter(({ seq }) => seq <= to);
        expect([...log.between(from, to)]).toEqual(upTo.filter(({ seq }) => seq >= from));
        expect([...log.newestFirst("title.set", to)]).toEqual(upTo.filter(isTitle).reverse());
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("in a log with a zeroed range, where no event goes missing in silence", async () => {
    const dir = scratch();
    const holes = fc.tuple(fc.nat(999), fc.constantFrom(1, 100, 20_000));
    const property = fc.asyncProperty(events, ranges, holes, async (events, ranges, [place, length]) => {
      const paths = await writeLog(dir, events);
      const bytes = fs.readFileSync(paths.log);
      const start = Math.floor(((bytes.length - 1) * place) / 1000);
      fs.writeFileSync(paths.log, bytes.fill(0, start, Math.min(start + length, bytes.length - 1)));

      using log = new LogReader(paths);
      const good = [...log.entries()].filter(isGood);
      expect(log.head().position.seq).toBe(good.at(-1)?.seq ?? -1);

      for (const [from, to] of ranges) {
        const upTo = good.filter(({ seq }) => seq <= to);
        const expected = upTo.filter(({ seq }) => seq >= from);
        const found = [...log.between(from, to)];
        expect(found.filter(isGood)).toEqual(expected);
        expect([...log.newestFirst("title.set", to)]).toEqual(upTo.filter(isTitle).reverse());

        const written = Math.min(to, events.length) - Math.max(from, 0) + 1;
        if (expected.length < written) expect(shapeOf(found)).toContain("!");
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });
});
