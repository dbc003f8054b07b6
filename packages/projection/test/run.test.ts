import fs from "node:fs";
import { join } from "node:path";
import { Layout, LogReader } from "@turnlog/log";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyEvents, extendLog, prompt, writeLog } from "../../../test/support/facts.ts";
import { scratch } from "../../../test/support/scratch.ts";
import { defineProjection, runProjection } from "../src/index.ts";

/** Runs a projection that lists hashes, and counts the events that the run applied. */
function run(dir, id, { version = 1, at = undefined } = {}) {
  let applied = 0;
  const apply = (state, event) => state.set(event.seq, event.hash) && applied++;
  using log = new LogReader(new Layout(dir).session(id));
  const snapshot = runProjection(
    log,
    defineProjection({ name: "../hashes", version, init: () => new Map(), apply }),
    at,
  );
  return { ...snapshot, applied };
}

test("a cached run equals a run from seq 0, and applies only what is new", async () => {
  const property = fc.asyncProperty(fc.array(anyEvents, { maxLength: 4 }), async (batches) => {
    const dir = scratch();
    const id = await writeLog(dir, []);
    run(dir, id);
    for (const batch of batches) {
      await extendLog(dir, id, batch);
      expect(run(dir, id).applied).toBe(batch.length);
    }
    const cached = run(dir, id).state;
    fs.rmSync(join(dir, "derived"), { recursive: true });
    expect(cached).toEqual(run(dir, id).state);
  });
  await fc.assert(property, { seed: 2, numRuns: 25 });
});

test("another version, a broken cache, another log or an earlier seq means a fresh run", async () => {
  const dir = scratch();
  const id = await writeLog(dir, [prompt("a"), prompt("b")]);
  run(dir, id);
  expect(run(dir, id, { at: 1 }).applied).toBe(2);
  expect(run(dir, id).applied).toBe(0);

  const { caches } = new Layout(dir).session(id);
  const file = join(caches, fs.readdirSync(caches)[0]);
  const bytes = fs.readFileSync(file);
  bytes[bytes.length - 30] ^= 1;
  fs.writeFileSync(file, bytes);
  expect(run(dir, id).applied).toBe(3);

  await writeLog(dir, [prompt("a"), prompt("b")], { id });
  expect(run(dir, id).applied).toBe(3);
  expect(run(dir, id, { version: 2 }).applied).toBe(3);
});

test("damage is passed, and reported once by every later run", async () => {
  const dir = scratch();
  const id = await writeLog(dir, [prompt("aaa"), prompt("b"), prompt("ccc")]);
  const { log } = new Layout(dir).session(id);
  fs.writeFileSync(log, fs.readFileSync(log, "utf8").replace('"aaa"', '"x"').replace('"ccc"', '"y"'));
  for (const _ of [1, 2]) expect(run(dir, id).damage.map((range) => range.seq)).toEqual([1, 3]);
});
