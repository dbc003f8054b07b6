import fs from "node:fs";
import { join, resolve } from "node:path";
import { test } from "vitest";
import { root } from "./run.ts";

/** Real agent logs. They are other people's work, so they are kept outside the repository. */
export const corpus = resolve(root, process.env.TURNLOG_CORPUS ?? "../shared/corpus");

export const hasCorpus = fs.existsSync(join(corpus, "expected.json"));

/** A test that reads the corpus, and skips with a message where there is none. */
export function corpusTest(name: string, body: () => unknown, timeout = 60_000): void {
  test(name, { timeout }, async ({ skip }) => {
    skip(!hasCorpus, `There is no corpus at ${corpus}. Set TURNLOG_CORPUS to run this test.`);
    await body();
  });
}
