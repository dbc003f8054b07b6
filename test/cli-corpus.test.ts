import fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { corpus, corpusTest } from "./support/corpus.ts";
import { turnlog } from "./support/run.ts";
import { removeFolder, scratch } from "./support/scratch.ts";

const TOTALS = `select sum(input_tokens) input_tokens, sum(output_tokens) output_tokens,
  sum(cache_read_tokens) cache_read_tokens, sum(cache_write_tokens) cache_write_tokens,
  (select count(*) from tool_calls) tool_calls from model_calls`;

const QUESTIONS = [
  ["list", "--json"],
  ["stats", "--by", "day", "--json"],
  ["audit", "--json"],
  ["search", "test", "--json"],
  ["outline", "last"],
  ["replay", "last"],
  ["export", "last", "--format", "html"],
];

corpusTest(
  "real logs give the expected figures, and the same answers with the sources and derived/ gone",
  async () => {
    const [store, logs] = [scratch(), scratch()];
    const run = (...args) => turnlog(args, { store });
    const answers = async () => {
      const results = await Promise.all(QUESTIONS.map((args) => run(...args)));
      for (const result of results) expect(result).toMatchObject({ status: 0 });
      return results.map(({ stdout }) => stdout);
    };
    const expected = JSON.parse(fs.readFileSync(join(corpus, "expected.json"), "utf8"))["claude-code"];
    fs.cpSync(join(corpus, "claude-code"), logs, { recursive: true });

    expect((await run("import", logs)).status).toBe(0);
    expect((await run("sql", TOTALS, "--json")).json()).toEqual([expected]);
    const before = await answers();

    expect((await run("import", logs, "--json")).json()).toMatchObject({ sessions: 0, lines: { read: 0 } });
    removeFolder(logs);
    removeFolder(join(store, "derived"));
    expect(await answers()).toEqual(before);

    expect((await run("rebuild")).status).toBe(0);
    expect((await run("sql", TOTALS, "--json")).json()).toEqual([expected]);
    expect((await run("verify")).status).toBe(0);
  },
  180_000,
);
