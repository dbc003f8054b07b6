// Each command on a store of a usual size and on one ten times as large, beside an empty Node process.
import { join } from "node:path";
import { writeClaudeCodeLogs } from "./claude-code-logs.js";
import { measure, measureTurnlog, ROUNDS, spread } from "./measure.js";

const MEGABYTES = [20, 200];

/** The commands on one session are given the same one in both stores, since the logs begin alike. */
const commands = ({ source, session }) => ({
  "import, nothing new": ["import", source],
  list: ["list"],
  stats: ["stats"],
  "stats --by day": ["stats", "--by", "day"],
  search: ["search", "config error"],
  sql: ["sql", "select name, count(*) from tool_calls group by 1"],
  "audit --match": ["audit", "--match", "npm test"],
  outline: ["outline", session],
  replay: ["replay", session],
  "export html": ["export", session, "--format", "html"],
  // These read everything, so their job is ten times as large too.
  "audit --rules": ["audit", "--rules"],
  verify: ["verify"],
});

export default function commandsBenchmark(folder) {
  const stores = MEGABYTES.map((megabytes) => {
    const [source, dir] = [join(folder, `source${megabytes}`), join(folder, `store${megabytes}`)];
    writeClaudeCodeLogs(source, { bytes: megabytes * 1e6 });
    measureTurnlog(dir, "import", source);
    const first = measureTurnlog(dir, "sql", "select id from sessions order by started_at limit 1", "--json");
    return { dir, commands: commands({ source, session: JSON.parse(first.stdout)[0].id }) };
  });

  const rows = {};
  for (const name of Object.keys(stores[0].commands)) {
    const rounds = Array.from({ length: ROUNDS }, () => [
      measure(["-e", ""]),
      ...stores.map(({ dir, commands }) => measureTurnlog(dir, ...commands[name])),
    ]);
    rows[name] = {
      "ms, 20 MB": spread(
        rounds.map(([, usual]) => usual.seconds * 1000),
        0,
      ),
      "× empty Node": spread(rounds.map(([empty, usual]) => usual.seconds / empty.seconds)),
      "× at 200 MB": spread(rounds.map(([, usual, large]) => large.seconds / usual.seconds)),
      "peak MB there": spread(
        rounds.map(([, , large]) => large.megabytes),
        0,
      ),
    };
  }
  return rows;
}
