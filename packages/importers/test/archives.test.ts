import fs from "node:fs";
import { join } from "node:path";
import { capturedSource, Layout, LogReader, LogWriter, lockSession } from "@turnlog/log";
import fc from "fast-check";
import { unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { openStore } from "../../store/src/index.ts";
import { setUp } from "./transcripts.ts";

const ID = "01ARZ3NDEKTSV4RRFFQ69G5FAV";
const CHILD = "01ARZ3NDEKTSV4RRFFQ69G5FAW";
const LOG = `sessions/${ID}/events.jsonl`;

const say = (content) => ({ type: "user.message", data: { content } });
const logOf = (layout, id = ID) => fs.readFileSync(layout.session(id).log);
const messages = (receipt) => receipt.problems.map(({ message }) => message).join("\n");

/** A store with a session that has every kind of blob, and its subagent. */
async function origin(prompt = "Hello \u2028") {
  const layout = new Layout(scratch());
  await using writer = await LogWriter.stage(layout.session(ID), {});
  writer.append(say(prompt));
  writer.append(say(`large \u2028 \ud800 ${"x".repeat(50_000)}`));
  for (const bytes of [Buffer.from("\ufeffhalf\r\n"), Buffer.of(0xff, 0)]) {
    writer.append({ type: "log.damaged", data: { reason: "torn", blob: writer.attach(bytes) } });
  }
  await writer.publish();

  await using child = await LogWriter.stage(layout.session(CHILD), {
    parent: { session: ID, relation: "subagent" },
  });
  await child.publish();

  async function exported(format, session = [ID, CHILD], options = {}) {
    await using store = await openStore({ dir: layout.root });
    const pieces = [];
    for await (const piece of store.export(session, { format, ...options })) pieces.push(Buffer.from(piece));
    return Buffer.concat(pieces);
  }
  return { layout, exported };
}

describe("restoring", () => {
  const asSaved = (bytes) => `\ufeff\r\n${bytes.toString().replaceAll("\n", "\r\n\r\n").trimEnd()}`;

  test.each([
    ["a bundle, which brings the subagent", (from) => from.exported("bundle", ID)],
    ["a bundle that names the subagent too", (from) => from.exported("bundle")],
    ["a jsonl export", (from) => from.exported("jsonl")],
    [
      "a jsonl export with a BOM, CRLF and blank lines",
      async (from) => asSaved(await from.exported("jsonl")),
    ],
  ])("%s gives the same logs and blobs, once", async (_, make) => {
    const [from, to] = [await origin(), setUp()];
    const file = await make(from);

    expect(await to.add(file, "backup")).toMatchObject({ sessions: 2, lines: { stored: 6 }, problems: [] });
    for (const id of [ID, CHILD]) expect(logOf(to.layout, id)).toEqual(logOf(from.layout, id));
    expect(fs.readdirSync(to.layout.session(ID).blobs)).toEqual(
      fs.readdirSync(from.layout.session(ID).blobs),
    );

    using _writer = await lockSession(to.layout.session(ID));
    expect(await to.add(file, "again")).toMatchObject({ sessions: 0, files: { unchanged: 1 }, problems: [] });
    expect(fs.readdirSync(join(to.layout.derived, "incoming"))).toEqual(["0.lock"]);
  });

  test("a session's folder comes in with its blobs", async () => {
    const [from, to] = [await origin(), setUp()];
    expect(await to.run([from.layout.session(ID).folder])).toMatchObject({ sessions: 1, problems: [] });
    expect(to.events(ID)[2].data.content).toHaveLength(50_010);
  });

  test("a log that was cut at any byte after its header is completed", async () => {
    const from = await origin();
    const [whole, bundle] = [logOf(from.layout), await from.exported("bundle")];
    const cuts = fc.integer({ min: whole.indexOf("\n") + 1, max: whole.length - 1 });

    const property = fc.asyncProperty(cuts, async (cut) => {
      const to = setUp();
      await to.add(bundle, "first.zip");
      fs.truncateSync(to.layout.session(ID).log, cut);
      expect(await to.add(bundle, "second.zip")).toMatchObject({ sessions: 1, problems: [] });
      expect(logOf(to.layout)).toEqual(whole);
    });
    await fc.assert(property, { seed: 1, numRuns: 10 });
  });

  test("a prefix is extended with its blobs, and an older copy takes nothing away", async () => {
    const [from, to] = [await origin(), setUp()];
    const early = await from.exported("jsonl", ID, { at: 1 });
    await to.add(early, "early.jsonl");

    expect((await to.add(await from.exported("jsonl", ID), "late.jsonl")).lines.stored).toBe(3);
    expect(await to.add(early, "early-again.jsonl")).toMatchObject({ sessions: 0, problems: [] });
    expect(to.events(ID)).toHaveLength(5);
  });

  test("a diverged session is reported and kept, and a removed one stays away", async () => {
    const [from, other, to] = [await origin(), await origin("Other"), setUp()];
    await to.add(await from.exported("jsonl", ID), "a.jsonl");
    fs.mkdirSync(join(to.layout.root, "deleted"));
    fs.writeFileSync(to.layout.session(CHILD).deletedMarker, "");

    expect(messages(await to.add(await other.exported("bundle"), "b.zip"))).toMatch(
      /diverged.*\n.*was removed/,
    );
    expect(logOf(to.layout)).toEqual(logOf(from.layout));
    expect(to.layout.folders()).toEqual([ID]);
  });

  test("a session that was damaged before it was exported fails alone", async () => {
    const from = await origin();
    fs.writeFileSync(from.layout.session(ID).log, logOf(from.layout).toString().replace("Hello", "Jello"));

    for (const format of ["bundle", "jsonl"]) {
      const to = setUp();
      expect(messages(await to.add(await from.exported(format), "backup"))).toContain("damaged");
      expect(to.layout.folders()).toEqual([CHILD]);
    }
  });

  test("a jsonl export that lost its first line is reported, and its other sessions come in", async () => {
    const [from, to] = [await origin(), setUp()];
    const rest = (await from.exported("jsonl")).toString().replace(/^.*\n/, "");

    const receipt = await to.add(rest, "cut.jsonl");
    expect(receipt).toMatchObject({ files: { failed: 1 }, problems: [{ line: 1, severity: "error" }] });
    expect(to.layout.folders()).toEqual([CHILD]);
  });

  const edit = (name, change) => (files) => {
    files[name] = Buffer.from(change(Buffer.from(files[name]).toString()));
  };
  const aBlob = (files) => Object.keys(files).find((name) => name.includes("blobs/"));

  test.each([
    ["does not match its hash", edit(LOG, (text) => text.replace("Hello", "Jello"))],
    ["does not end where", edit(LOG, (text) => text.replace(/[^\n]*\n$/, ""))],
    ["not a session id", edit("manifest.json", (text) => text.replace(ID, "../../x"))],
    ["Upgrade turnlog", edit("manifest.json", (text) => text.replace('"version": 1', '"version": 2'))],
    ["is unreadable", (files) => edit(aBlob(files), () => "other")(files)],
    ["is missing", (files) => delete files[aBlob(files)]],
    ["points outside", (files) => Object.assign(files, { "../x": Buffer.of(1) })],
    ["points outside", (files) => Object.assign(files, { "/x": Buffer.of(1) })],
    ["points outside", (files) => Object.assign(files, { "a\\..\\..\\x": Buffer.of(1) })],
  ])("a changed bundle is refused whole: %s", async (message, change) => {
    const [from, to] = [await origin(), setUp()];
    const files = unzipSync(await from.exported("bundle", [CHILD, ID]));
    change(files);

    const receipt = await to.add(zipSync(files), "changed.zip");
    expect([receipt.files.failed, messages(receipt)]).toEqual([1, expect.stringContaining(message)]);
    expect(to.layout.folders()).toEqual([]);
  });
});

describe("a DeepSeek Harness export", () => {
  const log = (id, more = {}) => {
    const header = { type: "session", version: 0, id, createdAt: 1000, delegationDepth: 0, ...more };
    const data = {
      id: `m-${id}`,
      role: "user",
      content: [{ type: "text", text: "Hi" }],
      source: { kind: "user" },
    };
    const message = { type: "user/message", seq: 0, time: 1001, data, surfaceOp: "append" };
    return Buffer.from(`${JSON.stringify(header)}\n${JSON.stringify(message)}\n`);
  };

  test("gives its sessions, and keeps its media", async () => {
    const to = setUp();
    const zip = zipSync({
      "session.jsonl": log("main"),
      "subagents/sub/session.jsonl": log("sub", { parentSession: "main", origin: "subagent" }),
      "media/sha256:ab.png": Buffer.of(0x89, 0x50),
      "files/ab/abcd/session.jsonl": log("attached"),
    });
    expect(await to.add(zip, "dsh-session-main.zip")).toMatchObject({ sessions: 2, problems: [] });
    expect(await to.add(zip, "copy.zip")).toMatchObject({ sessions: 0, problems: [] });

    const sources = to.layout.sessionIds().map((id) => {
      using reader = new LogReader(to.layout.session(id));
      return capturedSource(reader);
    });
    const { file, sidecars } = sources.find((source) => source.sidecars.length > 0);
    expect(file.read(0, file.size)).toEqual(log("main"));
    expect(sidecars.map(({ sidecar }) => sidecar)).toEqual([
      "media/sha256:ab.png",
      "files/ab/abcd/session.jsonl",
    ]);
    expect(sidecars[0].read(1, 9)).toEqual(Buffer.of(0x50));
  });

  const [CHECKSUM, SIZE] = [16, 24];

  test.each([
    ["past the limit", SIZE, 2 ** 31],
    ["too many bytes", SIZE, 100],
    ["checksum", CHECKSUM, 1],
  ])("is refused whatever its directory claims: %s", async (message, field, claim) => {
    const to = setUp();
    const zip = Buffer.from(zipSync({ "session.jsonl": log("main"), "media/a.png": Buffer.alloc(1 << 20) }));
    zip.writeUInt32LE(claim, zip.lastIndexOf("PK\x01\x02") + field);

    expect(messages(await to.add(zip, "a.zip"))).toContain(message);
    expect(to.layout.folders()).toEqual([]);
  });
});
