// Imports generated Claude Code logs, then audits them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { writeClaudeCodeLogs } from "./claude-code-logs.js";
import { compare, measureTurnlog, ROUNDS } from "./measure.js";

const MEGABYTES = Number(process.env.BENCH_MB ?? 100);

/** It finds every shell call, which shows that each was parsed. */
const EVERY_COMMAND = { rules: [{ id: "any", severity: "low", reason: "Runs a program", program: "*" }] };

export default function auditBenchmark(folder) {
  const source = join(folder, "source");
  const store = join(folder, "store");
  const written = writeClaudeCodeLogs(source, { bytes: MEGABYTES * 1e6 });
  console.log(`${(written.bytes / 1e6).toFixed(0)} MB, ${written.calls} tool calls, ${ROUNDS} rounds`);

  const runs = { import: [], rules: [], patterns: [] };
  for (let round = 0; round < ROUNDS; round++) {
    fs.rmSync(store, { recursive: true, force: true });
    runs.import.push(measureTurnlog(store, "import", source));
    runs.rules.push(measureTurnlog(store, "audit", "--rules"));
    runs.patterns.push(measureTurnlog(store, "audit", "--patterns"));
  }

  fs.writeFileSync(join(store, "rules.json"), JSON.stringify(EVERY_COMMAND));
  const found = measureTurnlog(store, "audit", "--rule", "any", "--limit", "1").stdout;
  const counted = measureTurnlog(store, "sql", "select count(command) n from tool_calls", "--json").stdout;
  assert.equal(Number(/^any +low +([\d,]+)/m.exec(found)[1].replaceAll(",", "")), JSON.parse(counted)[0].n);

  return {
    import: compare(runs.import, runs.import),
    "audit --rules": compare(runs.rules, runs.import),
    "audit --patterns": compare(runs.patterns, runs.import),
  };
}
