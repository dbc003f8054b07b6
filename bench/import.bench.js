// Imports generated Claude Code logs, then asks the first query, which finds the index built or builds it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { writeClaudeCodeLogs } from "./claude-code-logs.js";
import { bytesIn, compare, measure, measureTurnlog, ROUNDS, script } from "./measure.js";

const MEGABYTES = Number(process.env.BENCH_MB ?? 200);

const TOTALS = `select
  (select count(*) from tool_calls) calls,
  (select sum(input_tokens + output_tokens + cache_read_tokens + cache_write_tokens) from model_calls) tokens`;

export default function importBenchmark(folder) {
  const source = join(folder, "source");
  const store = join(folder, "store");
  const written = writeClaudeCodeLogs(source, { bytes: MEGABYTES * 1e6 });
  console.log(
    `${(written.bytes / 1e6).toFixed(0)} MB, ${written.files} files, ${written.lines} lines, ${ROUNDS} rounds`,
  );

  const runs = { parse: [], import: [], both: [] };
  for (let round = 0; round < ROUNDS; round++) {
    fs.rmSync(store, { recursive: true, force: true });
    const parse = measure([script("bare-parse.js"), source]);
    const imported = measureTurnlog(store, "import", source);
    const query = measureTurnlog(store, "sql", TOTALS, "--json");

    assert.equal(Number(parse.stdout), written.lines);
    assert.deepEqual(JSON.parse(query.stdout), [{ calls: written.calls, tokens: written.tokens }]);
    runs.parse.push(parse);
    runs.import.push(imported);
    runs.both.push({
      seconds: imported.seconds + query.seconds,
      megabytes: Math.max(imported.megabytes, query.megabytes),
    });
  }

  const shareOfSource = (path) => (bytesIn(path) / written.bytes).toFixed(2);
  console.log(
    `store bytes / source bytes: ${shareOfSource(store)} (sessions/ alone: ${shareOfSource(join(store, "sessions"))})`,
  );
  return {
    "split and JSON.parse": compare(runs.parse, runs.parse),
    import: compare(runs.import, runs.parse),
    "import and first query": compare(runs.both, runs.parse),
  };
}
