import type { Encoded } from "../records.ts";
import type { Deployment } from "./deployment.ts";
import { literal, literals } from "./quoting.ts";
import type { Request } from "./server.ts";
import { ALL_TABLES, GENERATIONS } from "./tables.ts";

/** Keeps a statement well under the server's `max_query_size`. */
const SESSIONS_A_STATEMENT = 500;

interface Beginning {
  session_id: string;
  machine: string;
  /** Empty for a removal. */
  generation: string;
  mode: string;
}

/** Acts on a batch's `begin` and `removal` records: hides the machine's other generations, and has them deleted. */
export async function beginGenerations(
  deployment: Deployment,
  batch: Encoded[],
  request: Request,
): Promise<void> {
  const latest = new Map<string, Beginning>();
  for (const { record } of batch) {
    if (record.record === "begin") latest.set(record.session_id, record);
    if (record.record === "removal") latest.set(record.session_id, { ...record, generation: "", mode: "" });
  }

  const beginnings = [...latest.values()];
  while (beginnings.length > 0) await begin(deployment, beginnings.splice(0, SESSIONS_A_STATEMENT), request);
}

/** All of a batch comes from one machine. */
async function begin(deployment: Deployment, beginnings: Beginning[], request: Request): Promise<void> {
  const { entry, database, onCluster } = deployment;
  const table = `\`${database}\`.${GENERATIONS.name}`;
  const ofSessions = (some: Beginning[]) =>
    `machine = ${literal(some[0]?.machine ?? "")} AND session_id IN ${literals(some.map(({ session_id }) => session_id))}`;

  const known = await entry.rows<{ session_id: string; generation: string; begun: string | number }>(
    `SELECT session_id, generation, begun FROM ${table} WHERE ${ofSessions(beginnings)}`,
    { signal: request.signal },
  );

  // It must be the greatest even if the clock was set back.
  const begun = known.reduce((most, row) => Math.max(most, Number(row.begun) + 1), Date.now());
  await entry.insert(
    table,
    beginnings.map((beginning) => JSON.stringify({ ...beginning, begun })),
    request,
  );

  const replacing = beginnings.filter(({ session_id, generation }) =>
    known.some((row) => row.session_id === session_id && row.generation !== generation),
  );
  if (replacing.length === 0) return;

  // A mutation touches only rows that were there before it, so a generation that returns later is safe.
  const kept = literals(replacing.map(({ session_id, generation }) => `${session_id} ${generation}`));
  const stale = `${ofSessions(replacing)} AND concat(session_id, ' ', generation) NOT IN ${kept}`;
  for (const each of ALL_TABLES) {
    const statement = `ALTER TABLE \`${database}\`.${deployment.storedName(each)} ${onCluster} DELETE WHERE ${stale}`;
    await deployment.runEverywhere(statement, { signal: request.signal });
  }
}
