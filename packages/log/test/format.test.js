import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { MAX_LINE_BYTES, MAX_NESTING } from "@turnlog/events";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import {
  Layout,
  LineSplitter,
  LogReader,
  LogWriter,
  repairLog,
  resumeLog,
  seal,
  sha256,
  verifyLog,
} from "../src/index.ts";
import { failure, forgeLog, numbered, readLog, said, shapeOf, writeLog } from "./sample-log.js";

const header = { type: "session.started", data: { format: 1, logId: "L" } };
const large = "long text ".repeat(5000);

describe("lines", () => {
  test("the hash vectors", () => {
    const first = seal('{"seq":0,"time":0,"type":"x.a","data":{}', "");
    expect(first.hash).toMatch(/^e7935cd78237/);
    expect(seal('{"seq":1,"time":0,"type":"x.a","data":{}', first.hash).hash).toMatch(/^22c87c86c98f/);
  });

  test("the chain can be checked with nothing but SHA-256", async () => {
    const decoy = { type: "x.a", data: { a: 1, hash: "0".repeat(64) }, key: "k" };
    const paths = await writeLog(scratch(), [said("世界 😀"), decoy, said(large)]);
    const lines = fs.readFileSync(paths.log, "utf8").trimEnd().split("\n");

    let previous = "";
    for (const line of lines) {
      previous = createHash("sha256")
        .update(previous + line.slice(0, line.lastIndexOf(',"hash":')))
        .digest("hex");
      expect(JSON.parse(line).hash).toBe(previous);
    }
    expect(lines).toHaveLength(4);
  });

  test("line separators are escaped, and they, NUL and lone surrogates come back", async () => {
    const odd = "a\u2028b\u2029c\u0085d\0e\ud83df\udc00\r\n\ufeff";
    const paths = await writeLog(scratch(), [said(odd), said(odd + large)]);
    expect(fs.readFileSync(paths.log, "utf8")).not.toMatch(/[\u2028\u2029\u0085\0\r\ufffd]/);
    expect(readLog(paths).slice(1)).toMatchObject([said(odd), said(odd + large)]);
  });

  test("any JSON comes back as it went in", async () => {
    const values = fc.sample(fc.jsonValue({ stringUnit: "binary" }), { seed: 1, numRuns: 300 });
    const paths = await writeLog(
      scratch(),
      values.map((value) => ({ type: "x.any", data: { value } })),
    );
    const read = readLog(paths).slice(1);
    expect(JSON.stringify(read.map((event) => event.data.value))).toBe(JSON.stringify(values));
  });

  test("marks and fields outside the schema are kept", async () => {
    const marks = { key: "k", inherited: true, line: 7, idempotencyKey: "once" };
    const event = { type: "user.message", data: { content: "hi", extra: 1 }, ...marks };
    expect(readLog(await writeLog(scratch(), [event]))[1]).toMatchObject(event);
  });

  test("a log that gained CRLF, a byte order mark and blank lines reads the same", async () => {
    const paths = await writeLog(scratch(), numbered(200));
    const clean = readLog(paths);
    fs.writeFileSync(paths.log, `\ufeff${fs.readFileSync(paths.log, "utf8").replaceAll("\n", "\r\n\r\n")}`);

    using log = new LogReader(paths);
    expect([...log.entries()]).toEqual(clean);
    expect([...log.between(150, 151)]).toEqual(clean.slice(150, 152));
  });

  test("lines are the same however the bytes arrive", () => {
    const texts = fc.string({ unit: fc.constantFrom("a", "\n", "\u2028", "界"), maxLength: 60 });
    const property = fc.property(texts, fc.integer({ min: 1, max: 9 }), (text, size) => {
      const bytes = Buffer.from(text);
      const splitter = new LineSplitter();
      const lines = [];
      for (let at = 0; at < bytes.length; at += size)
        lines.push(...splitter.push(bytes.subarray(at, at + size)));

      const found = [...lines, splitter.rest()].map((line) => line?.bytes.toString() ?? "");
      expect(found).toEqual(text.split("\n"));
      for (const line of lines) expect(bytes.subarray(line.start, line.end - 1)).toEqual(line.bytes);
    });
    fc.assert(property, { seed: 1 });
  });

  test.skipIf(process.platform === "win32")("files and folders are for their owner alone", async () => {
    const dir = scratch();
    await writeLog(dir, [said(large)]);
    const modes = fs
      .readdirSync(dir, { recursive: true })
      .map((name) => fs.statSync(join(dir, name)).mode & 0o77);
    expect(modes).toEqual([0, 0, 0, 0, 0]);
  });
});

describe("blobs", () => {
  test("a large field is stored once, as gzip named by its plain content", async () => {
    const paths = await writeLog(scratch(), [said(large), said(large)]);
    const plain = JSON.stringify(large);
    const line = JSON.parse(fs.readFileSync(paths.log, "utf8").split("\n")[1]);

    expect(line.data).toEqual({ content: null });
    expect(line.blobs).toEqual([{ pointer: "/content", digest: sha256(plain), size: plain.length }]);
    expect(fs.readdirSync(paths.blobs)).toEqual([sha256(plain)]);
    expect(gunzipSync(fs.readFileSync(join(paths.blobs, sha256(plain)))).toString()).toBe(plain);
  });

  test("fields come back in order, whatever their names", async () => {
    const json = `{"a/b~1":"${large}","small":null,"__proto__":{"text":"${large}"},"":"${large}"}`;
    const paths = await writeLog(scratch(), [{ type: "x.a", data: JSON.parse(json) }]);
    expect(JSON.stringify(readLog(paths)[1].data)).toBe(json);
  });

  test.each([
    ["missing", (file) => fs.rmSync(file)],
    ["unreadable", (file) => fs.truncateSync(file, 20)],
    ["changed", (file) => fs.writeFileSync(file, gzipSync('"other"'))],
  ])("a blob that is %s damages its event alone", async (state, spoil) => {
    const paths = await writeLog(scratch(), [said(large), said("after")]);
    spoil(join(paths.blobs, fs.readdirSync(paths.blobs)[0]));
    expect(shapeOf(readLog(paths))).toEqual([0, "!", 2]);
    expect(readLog(paths)[1].reason).toContain(state);
  });

  test("a blob that is not JSON is damage, not a crash", () => {
    const blobs = [{ pointer: "/a", digest: sha256("oops"), size: 4 }];
    const paths = forgeLog(scratch(), [header, { type: "x.a", data: { a: null }, blobs }]);
    fs.mkdirSync(paths.blobs);
    fs.writeFileSync(join(paths.blobs, sha256("oops")), gzipSync("oops"));
    expect(readLog(paths)[1]).toMatchObject({ type: "damage", reason: expect.stringContaining("not JSON") });
  });
});

describe("other releases", () => {
  test("a newer format is refused, and left untouched", async () => {
    const paths = forgeLog(scratch(), [{ ...header, data: { format: 2 } }]);
    const before = fs.readFileSync(paths.log);
    for (const open of [async () => readLog(paths), resumeLog, verifyLog, repairLog]) {
      await expect(open(paths)).rejects.toThrow(failure("format_too_new", "Upgrade"));
    }
    expect(fs.readFileSync(paths.log)).toEqual(before);
  });

  test("unknown types and shapes are counted, and survive a rewrite", async () => {
    const strangers = [
      { type: "plugin.ran", data: { a: 1 } },
      { type: "damage", data: [1] },
      { type: "tool.result", data: { callId: "c1", outcome: "postponed" } },
    ];
    const paths = forgeLog(scratch(), [header, ...strangers, said("after")]);
    expect(await verifyLog(paths)).toMatchObject({ events: 5, unknownEvents: 3, problems: [] });

    await repairLog(paths);
    expect(readLog(paths).slice(1, 4)).toMatchObject(strangers.map((data) => ({ type: "unknown", data })));
  });

  test("a header copied from another log gets a new identity", async () => {
    const paths = new Layout(scratch()).session("copy");
    await using writer = await LogWriter.stage(paths, { format: 9, logId: "old", session: "old" });
    await writer.publish();
    expect(readLog(paths)[0].data).toEqual({ format: 1, logId: writer.logId, session: "copy" });
  });
});

describe("limits", () => {
  const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
  const custom = (value) => ({ type: "x.a", data: { value } });
  const circle = {};
  circle.self = circle;

  test.each([
    ["a wrong field", () => said(5), "invalid_event"],
    ["a key that is no string", () => ({ ...said("a"), key: 5 }), "invalid_event"],
    ["a null idempotency key", () => ({ ...said("a"), idempotencyKey: null }), "invalid_event"],
    ["inherited: false", () => ({ ...said("a"), inherited: false }), "invalid_event"],
    ["a time with a fraction", () => ({ ...said("a"), time: 1.5 }), "invalid_event"],
    ["a circle", () => custom(circle), "invalid_event"],
    ["a BigInt", () => custom(1n), "invalid_event"],
    ["one level too many", () => custom(nested(MAX_NESTING - 1)), "too_large"],
    ["100,000 levels", () => custom(nested(100_000)), "too_large"],
    ["too many bytes", () => said("a".repeat(MAX_LINE_BYTES)), "too_large"],
  ])("%s is refused and leaves no trace", async (_, make, code) => {
    const paths = await writeLog(scratch());
    await using writer = await resumeLog(paths);
    expect(() => writer.append(make())).toThrow(failure(code));

    writer.append(custom(nested(MAX_NESTING - 2)));
    await writer.flush();
    expect(shapeOf(readLog(paths))).toEqual([0, 1]);
  });

  test("bytes too large to read back are not attached", async () => {
    await using writer = await resumeLog(await writeLog(scratch()));
    expect(() => writer.attach(Buffer.alloc(MAX_LINE_BYTES + 1))).toThrow(failure("too_large"));
  });

  test("an event of 80 MB comes back, and its line stays short", async () => {
    const content = "0123456789".repeat(8_000_000);
    const paths = await writeLog(scratch(), [said(content)]);
    expect(fs.statSync(paths.log).size).toBeLessThan(1000);
    expect(readLog(paths)[1].data.content === content).toBe(true);
  });

  test("a line past the limit is let go, and the next one is read", () => {
    const splitter = new LineSplitter();
    const piece = Buffer.alloc(MAX_LINE_BYTES / 64, "a");
    const lines = [...Array(65).fill(piece), Buffer.from("\nnext\n")].flatMap((chunk) => [
      ...splitter.push(chunk),
    ]);
    expect(lines.map((line) => line.bytes?.toString())).toEqual([undefined, "next"]);
  });
});
