import fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, expect, test } from "vitest";
import { start } from "../support/run.ts";
import { makeFolder, removeFolder } from "../support/scratch.ts";
import { mutate, withEachFieldOdd } from "./mutate.ts";
import { samples } from "./samples.ts";
import { asCase, dice, report, sized } from "./size.ts";

const MUTANTS = sized(3, 100);
const HEAP_MB = 200;
const LIMIT_MS = 30_000;

/** An import turns any error into a line of its receipt, so a bug shows there, in the runtime's own words. */
const UNCLEAR =
  /Cannot (read|convert|destructure|use)|is not (a function|iterable)|call stack|Invalid (time|array|string|typed)|out of range|allocation failed/;

function startImporter() {
  const args = [`--max-old-space-size=${HEAP_MB}`, join(import.meta.dirname, "import-child.js")];
  const child = start(process.execPath, args);
  return { child, answers: createInterface({ input: child.stdout })[Symbol.asyncIterator]() };
}

let importer = startImporter();
afterAll(() => void importer.child.kill());

/** The receipt for one file. If a check fails, the file is left where the message says. */
function imported(name, bytes) {
  const folder = makeFolder();
  fs.writeFileSync(join(folder, name), bytes);

  return asCase(join(folder, name), async () => {
    const { child, answers } = importer;
    const watchdog = setTimeout(() => child.kill("SIGKILL"), LIMIT_MS);
    child.stdin.write(`${folder}\n`);
    const { value, done } = await answers.next();
    clearTimeout(watchdog);
    if (done) {
      importer = startImporter();
      throw new Error(`The import crashed or hung. ${(await child.finished).stderr}`);
    }

    const { receipt, damage } = JSON.parse(value);
    const { read, stored, kept, malformed } = receipt.lines;
    expect(damage).toEqual([]);
    expect(read).toBe(stored + kept + malformed);
    if (receipt.files.failed > 0 || malformed > 0) expect(receipt.problems).not.toEqual([]);
    for (const { message } of receipt.problems) expect(message).not.toMatch(UNCLEAR);

    removeFolder(folder);
    return receipt;
  });
}

test.each(Object.keys(samples))("mutated input gives a receipt and a sound store: %s", async (format) => {
  const [name, content] = await samples[format]();
  expect(await imported(name, content)).toMatchObject({ files: { imported: 1 }, problems: [] });

  const random = dice(format);
  const mutants = [
    ...Array.from({ length: MUTANTS }, () => mutate(Buffer.from(content), random)),
    ...(typeof content === "string" ? random.sample(withEachFieldOdd(Buffer.from(content)), 1) : []),
  ];

  let reported = 0;
  for (const mutant of mutants) {
    const { problems } = await imported(name, mutant);
    if (problems.length > 0) reported++;
  }
  report(`mutants, ${format}: ${mutants.length}, of which ${reported} had problems in their receipt`);
});
