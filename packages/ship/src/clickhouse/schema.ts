import { Refusal } from "../destination.ts";
import type { Deployment } from "./deployment.ts";
import type { Dialect } from "./dialect.ts";
import { literal } from "./quoting.ts";
import type { Request, Server } from "./server.ts";
import { ALL_TABLES, GENERATIONS, ORIGIN, type Table } from "./tables.ts";
import { viewsOf } from "./views.ts";

const SCHEMA_VERSION = 1;

/** The one row of `schema_version`. That view is made last, so a schema that has it is whole. */
interface Stamp {
  version: number;
  cluster: string;
  replicated: number;
}

/** For a reader: throws unless the database holds this release's schema. */
export async function requireSchema(server: Server, database: string, request?: Request): Promise<void> {
  if ((await tablesIn(server, database, request)).includes("schema_version")) {
    await readStamp(server, database, request);
    return;
  }
  throw new Refusal(
    "final",
    `Nothing was shipped to the database ${database} at ${server.address}. Check --database.`,
  );
}

/** For a shipper: creates the schema, or checks the one that is there. */
export async function ensureSchema(deployment: Deployment, dialect: Dialect): Promise<void> {
  const { entry, database, cluster = "", replicated } = deployment;
  const present = await tablesIn(entry, database);

  if (!present.includes("schema_version")) {
    const ours = [...ALL_TABLES.map(({ name }) => name), ...Object.keys(viewsOf(database))];
    const taken = present.includes(GENERATIONS.name)
      ? undefined
      : present.find((name) => ours.includes(name));
    if (taken)
      throw new Refusal(
        "final",
        `The database ${database} has a table ${taken} of its own. Name another with --database.`,
      );
    for (const statement of statementsOf(deployment, dialect)) await deployment.runEverywhere(statement);
  }

  const stamp = await readStamp(entry, database);
  if (stamp.cluster === cluster && Boolean(stamp.replicated) === replicated) return;
  const flags = stamp.cluster
    ? `with --cluster ${stamp.cluster} and ${stamp.replicated ? "with" : "without"} --replicated`
    : "without --cluster";
  throw new Refusal(
    "final",
    `The database ${database} was made ${flags}. Ship to it in the same way, or name another.`,
  );
}

async function tablesIn(server: Server, database: string, request?: Request): Promise<string[]> {
  const query = `SELECT name FROM system.tables WHERE database = ${literal(database)}`;
  return (await server.rows<{ name: string }>(query, request)).map(({ name }) => name);
}

async function readStamp(server: Server, database: string, request?: Request): Promise<Stamp> {
  const [stamp] = await server.rows<Stamp>(`SELECT * FROM \`${database}\`.schema_version`, request);
  if (stamp?.version === SCHEMA_VERSION) return stamp;

  const found = `The database ${database} at ${server.address} has schema version ${stamp?.version}`;
  throw new Refusal(
    "final",
    `${found}, and this turnlog knows ${SCHEMA_VERSION}. Upgrade turnlog, or name another --database.`,
  );
}

/** Each may be run again, so a creation that was cut short is finished by the next. */
function* statementsOf(deployment: Deployment, dialect: Dialect): Generator<string> {
  const { database, cluster, replicated, onCluster } = deployment;
  yield `CREATE DATABASE IF NOT EXISTS \`${database}\` ${onCluster}`;

  for (const table of ALL_TABLES.toReversed()) {
    const columns = Object.entries({ ...ORIGIN, ...table.columns }).map(
      ([name, type]) => `\`${name}\` ${type}`,
    );
    const create = (name: string) =>
      `CREATE TABLE IF NOT EXISTS \`${database}\`.${name} ${onCluster} (${columns.join(", ")})`;
    const stored = deployment.storedName(table);
    const order = [...Object.keys(ORIGIN), ...table.key].join(", ");

    yield `${create(stored)} ENGINE = ${engineOf(table, deployment)} ORDER BY (${order}) ${dialect.tableSettings}`;
    // All copies of a session meet on one shard, where a row that came twice replaces itself.
    if (cluster)
      yield `${create(table.name)} ENGINE = Distributed('${cluster}', '${database}', '${stored}', cityHash64(session_id))`;
  }

  const schema_version = `SELECT ${SCHEMA_VERSION} AS version, '${cluster ?? ""}' AS cluster, ${Number(replicated)} AS replicated`;
  for (const [name, query] of Object.entries({ ...viewsOf(database), schema_version })) {
    yield `CREATE VIEW IF NOT EXISTS \`${database}\`.${name} ${onCluster} AS ${query}`;
  }
}

function engineOf({ name, version }: Table, { database, replicated }: Deployment): string {
  if (!replicated) return `ReplacingMergeTree(${version ?? ""})`;
  const parameters = [
    `'/clickhouse/tables/{shard}/${database}/${name}'`,
    "'{replica}'",
    version ?? [],
  ].flat();
  return `ReplicatedReplacingMergeTree(${parameters.join(", ")})`;
}
