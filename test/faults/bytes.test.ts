import fs from "node:fs";
import { join } from "node:path";
import { Layout, LogReader, readBlob } from "@turnlog/log";
import { expect, test } from "vitest";
import { prompt, reply, scratchStore, toolCall, toolResult, writeLog } from "../support/facts.ts";
import { collect } from "../support/live.ts";
import { asCase, dice, report } from "./size.ts";

const NEWLINE = 0x0a;

async function smallLog() {
  const store = await scratchStore();
  const facts = [prompt("Gö \u2028 🙂"), toolCall("c"), toolResult("c", "x".repeat(40_000)), reply("Done")];
  const id = await writeLog(store.dir, facts);
  const paths = new Layout(store.dir).session(id);
  const events = await collect(store.events(id));

  function readable() {
    using log = new LogReader(paths);
    return [...log.entries()].filter(({ type }) => type !== "damage");
  }

  /** After recovery the log verifies, the survivors are at their seqs, and the session takes a turn. */
  async function expectRecovered(survivors) {
    await using session = await store.resume(id);
    await session.run("Again", () => undefined);
    expect(await store.verify(id)).toMatchObject([{ problems: [] }]);

    const now = await collect(store.events(id));
    for (const { seq, type, data } of survivors) if (seq > 0) expect(now[seq]).toMatchObject({ type, data });
    const notes = now.filter(({ type, data }) => type === "log.damaged" && data.blob);
    return Buffer.concat(notes.map(({ data }) => readBlob(paths, data.blob)));
  }

  const problems = async () => (await store.verify(id))[0].problems;
  const repair = () => store.verify(id, { repair: true });
  return { paths, events, bytes: fs.readFileSync(paths.log), readable, problems, repair, expectRecovered };
}

const linesIn = (bytes) => bytes.filter((byte) => byte === NEWLINE).length;

/** The quick size takes a sample, and the bytes around each newline. */
function offsetsIn(bytes, random) {
  const edges = [...bytes.keys()].filter(
    (at) => at === 0 || bytes[at] === NEWLINE || bytes[at - 1] === NEWLINE,
  );
  return new Set([...edges, ...random.sample(bytes.keys(), 15)]);
}

function flipped(bytes, at, bit) {
  const copy = Buffer.from(bytes);
  copy[at] ^= 1 << bit;
  return copy;
}

test("a log that is cut at any byte gives its whole lines, and the rest is reported and set aside", async () => {
  const log = await smallLog();
  for (const at of offsetsIn(log.bytes, dice("cuts"))) {
    await asCase(`a cut at byte ${at}`, async () => {
      const kept = log.bytes.subarray(0, at);
      fs.writeFileSync(log.paths.log, kept);
      expect(log.readable()).toEqual(log.events.slice(0, linesIn(kept)));
      expect(await log.problems()).toHaveLength(kept.at(-1) === NEWLINE ? 0 : 1);

      const lacksOnlyNewline = log.bytes[at] === NEWLINE;
      if (linesIn(kept) === 0) await log.repair();
      const setAside = await log.expectRecovered(log.events.slice(0, linesIn(log.bytes.subarray(0, at + 1))));
      expect(setAside).toEqual(kept.subarray(lacksOnlyNewline ? at : kept.lastIndexOf(NEWLINE) + 1));
    });
  }
  report(`cuts: ${log.bytes.length} bytes`);
});

test("a flipped bit in any byte is reported, costs only the lines that it touches, and is repaired", async () => {
  const log = await smallLog();
  const random = dice("flips");
  for (const at of offsetsIn(log.bytes, random)) {
    const line = linesIn(log.bytes.subarray(0, at));
    // Without its newline, a line runs into the next one.
    const touched = log.bytes[at] === NEWLINE ? [line, line + 1] : [line];
    const survivors = log.events.filter(({ seq }) => !touched.includes(seq));

    for (const bit of random.sample([0, 1, 2, 3, 4, 5, 6, 7], 2)) {
      await asCase(`bit ${bit} of byte ${at}`, async () => {
        fs.writeFileSync(log.paths.log, flipped(log.bytes, at, bit));
        expect(log.readable()).toEqual(survivors);
        expect(await log.problems()).not.toEqual([]);
      });
    }

    const bit = random.below(8);
    await asCase(`repair of bit ${bit} of byte ${at}`, async () => {
      const damaged = flipped(log.bytes, at, bit);
      fs.writeFileSync(log.paths.log, damaged);
      await log.repair();
      const setAside = await log.expectRecovered(survivors);
      expect(setAside.includes(damaged.subarray(at, at + 1))).toBe(true);
    });
  }
  report(`flips: 8 bits in each of ${log.bytes.length} bytes`);
});

test("a blob that is cut or flipped anywhere is reported, or else reads exactly as before", async () => {
  const log = await smallLog();
  const random = dice("blob");
  const path = join(log.paths.blobs, fs.readdirSync(log.paths.blobs)[0]);
  const blob = fs.readFileSync(path);

  for (const at of random.sample(blob.keys(), 15)) {
    for (const bytes of [blob.subarray(0, at), flipped(blob, at, random.below(8))]) {
      await asCase(`byte ${at} of the blob`, async () => {
        fs.writeFileSync(path, bytes);
        const isReported = (await log.problems()).length > 0;
        expect(log.readable()).toEqual(
          log.events.filter(({ type }) => !isReported || type !== "tool.result"),
        );
      });
    }
  }
  report(`blob: ${blob.length} bytes, cut and flipped`);
});
