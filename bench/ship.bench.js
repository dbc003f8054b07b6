// Ships a store to a ClickHouse server on loopback, beside inserting the very same rows with the client alone.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { createClient } from "@clickhouse/client";
import { openStore } from "turnlog";
import { startShards } from "../test/cluster/servers.js";
import { writeClaudeCodeLogs } from "./claude-code-logs.js";
import { compare, measureTurnlog, ROUNDS } from "./measure.js";

export default async function shipBenchmark(folder) {
  const cluster = await startShards({ count: 1 }).catch((error) => error);
  if (cluster instanceof Error) return { "not run": cluster.message };
  const [{ url, query }] = cluster.shards;

  try {
    const [source, store] = [join(folder, "source"), join(folder, "store")];
    const written = writeClaudeCodeLogs(source, { bytes: 100e6 });
    measureTurnlog(store, "import", source);
    const batches = await recordedBatches(store);

    const runs = { direct: [], ship: [] };
    let receipt;
    for (let round = 0; round < ROUNDS; round++) {
      // Shipping an empty store makes the tables.
      for (const name of ["direct", "ship"])
        measureTurnlog(join(folder, "empty"), "ship", "--clickhouse", url, "--database", name + round);
      runs.direct.push(await insertDirectly(url, `direct${round}`, batches));
      runs.ship.push(
        measureTurnlog(store, "ship", "--clickhouse", url, "--database", `ship${round}`, "--json"),
      );

      receipt = JSON.parse(runs.ship.at(-1).stdout);
      for (const name of ["direct", "ship"]) {
        assert.equal(Number(await query(`SELECT count() FROM ${name}${round}.tool_calls`)), written.calls);
      }
    }

    const stored = Number(
      await query("SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND database = 'ship0'"),
    );
    const each = (bytes) => Math.round(bytes / receipt.events);
    console.log(
      `${receipt.events} events; bytes an event: ${each(written.bytes)} of source, ${each(receipt.bytes)} sent, ${each(stored)} stored`,
    );
    return {
      "client alone": { ...compare(runs.direct, runs.direct), "peak MB": "-" },
      ship: compare(runs.ship, runs.direct),
    };
  } finally {
    await cluster.stop();
  }
}

/** The rows that shipping makes, batch by batch, as an HTTP destination gets them. */
async function recordedBatches(dir) {
  const batches = [];
  const server = createServer(async (request, response) => {
    const lines = Buffer.concat(await request.toArray())
      .toString()
      .trim()
      .split("\n");
    batches.push(lines.map((line) => JSON.parse(line)));
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const store = await openStore({ dir });
  await store.ship({ http: `http://127.0.0.1:${server.address().port}` });
  await store.close();
  server.close().closeAllConnections();
  return batches;
}

/** The rows are in memory already, so this is the floor: serialising, sending and the server's own work. */
async function insertDirectly(url, database, batches) {
  const client = createClient({
    url,
    database,
    clickhouse_settings: { input_format_skip_unknown_fields: 1 },
  });
  const start = performance.now();
  for (const batch of batches) {
    const kinds = [...new Set(batch.map(({ record }) => record))];
    const insert = (kind) =>
      client.insert({
        table: `${kind === "begin" ? "generation" : kind}_rows`,
        values: batch.filter(({ record }) => record === kind),
        format: "JSONEachRow",
      });
    await Promise.all(kinds.map(insert));
  }
  const seconds = (performance.now() - start) / 1000;
  await client.close();
  return { seconds, megabytes: 0 };
}
