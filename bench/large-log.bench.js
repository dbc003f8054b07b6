// Imports one log that is larger than V8's longest string, to show that memory does not follow its size.
import assert from "node:assert/strict";
import { join } from "node:path";
import { writeClaudeCodeLogs } from "./claude-code-logs.js";
import { measureTurnlog } from "./measure.js";

const BYTES = 600e6;

export default function largeLogBenchmark(folder) {
  const [source, store] = [join(folder, "source"), join(folder, "store")];
  const written = writeClaudeCodeLogs(source, { bytes: BYTES, sessionBytes: BYTES });
  console.log(`${(written.bytes / 1e6).toFixed(0)} MB in one session, with its subagents; 1 round`);

  const runs = {
    import: measureTurnlog(store, "import", source),
    "first query": measureTurnlog(store, "sql", "select count(*) calls from tool_calls", "--json"),
    verify: measureTurnlog(store, "verify"),
  };
  assert.deepEqual(JSON.parse(runs["first query"].stdout), [{ calls: written.calls }]);

  const row = ({ seconds, megabytes }) => ({ seconds: seconds.toFixed(1), "peak MB": megabytes.toFixed(0) });
  return Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, row(run)]));
}
