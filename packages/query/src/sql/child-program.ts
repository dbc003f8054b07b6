import type Sqlite from "better-sqlite3";

export interface Query {
  path: string;
  query: string;
  params: unknown[] | Record<string, unknown>;
  /** With this, the query sees only these tables, and only these sessions' rows of them. */
  confinement?: { tables: string[]; sessions: string[] };
}

export type Request = Query | "more";

export type Reply = { columns: string[]; rows: unknown[][]; done: boolean } | { error: string; code: string };

/**
 * The program of the process that runs users' queries: nothing but killing a process stops SQLite mid-query.
 * It is sent as source text, so it must use nothing from outside itself.
 */
export function childProgram(load: NodeJS.Require, driverPath: string): void {
  const Database: typeof Sqlite = load(driverPath);
  const { Worker }: typeof import("node:worker_threads") = load("node:worker_threads");
  let current: { db: Sqlite.Database; columns: string[]; rows: Iterator<unknown> } | undefined;

  // A busy query never sees its parent go, so another thread watches for that.
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, "SIGKILL"), 500)`;
  new Worker(watch, { eval: true }).unref();

  // A filter could be stepped round by naming the tables beneath the views. A copy holds nothing else.
  const copyOf = (path: string, { tables, sessions }: NonNullable<Query["confinement"]>): Sqlite.Database => {
    const copy = new Database(":memory:");
    copy.prepare("attach ? as whole").run(path);
    for (const table of tables) {
      const rows = `whole.${table} where ${table === "sessions" ? "id" : "session_id"} in (select value from json_each(?))`;
      copy.prepare(`create table main.${table} as select * from ${rows}`).run(JSON.stringify(sessions));
    }
    return copy.exec("detach whole; pragma query_only = on");
  };

  const begin = ({ path, query, params, confinement }: Query): void => {
    const db = confinement
      ? copyOf(path, confinement)
      : new Database(path, { readonly: true, fileMustExist: true });
    current = { db, columns: [], rows: [].values() };
    const statement = db.prepare(query);
    if (!statement.reader || !statement.readonly)
      throw Object.assign(new Error(), { code: "SQLITE_READONLY" });

    // A JavaScript number would be bound as a float, and `seq / ?` would not divide as users expect.
    const bind = (value: unknown): unknown => (Number.isSafeInteger(value) ? BigInt(Number(value)) : value);
    const bound = Array.isArray(params)
      ? params.map(bind)
      : Object.fromEntries(Object.entries(params).map(([name, value]) => [name, bind(value)]));
    current.columns = statement.columns().map((column) => column.name);
    current.rows = statement.safeIntegers().raw().iterate(bound);
  };

  const exact = (value: unknown): unknown => {
    if (typeof value !== "bigint") return value;
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  };

  const nextBatch = (): Reply => {
    const rows: unknown[][] = [];
    for (let size = 0; current && size < 256 * 1024; ) {
      const next = current.rows.next();
      if (next.done) return { columns: current.columns, rows, done: true };
      const row = (next.value as unknown[]).map(exact);
      for (const value of row) size += 16 + ((value as { length?: number } | null)?.length ?? 0);
      rows.push(row);
    }
    return { columns: current?.columns ?? [], rows, done: false };
  };

  process.on("message", (request: Request) => {
    let reply: Reply;
    try {
      if (request !== "more") begin(request);
      reply = nextBatch();
    } catch (error) {
      const { message, code = "" } = error as Error & { code?: string };
      reply = { error: message, code };
    }
    if ("error" in reply || reply.done) {
      current?.rows.return?.();
      current?.db.close();
      current = undefined;
    }
    process.send?.(reply);
  });
}
