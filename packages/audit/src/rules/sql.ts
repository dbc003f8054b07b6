import { isRecord } from "@turnlog/events";
import type { Action, Rule } from "../rule.ts";
import type { Invocation } from "../shell/read-script.ts";

const CLIENTS = /^(psql|mysql|mariadb|sqlite3?|duckdb|sqlcmd|clickhouse(-client)?|cockroach|snowsql|bq)$/;
const CONTAINERS = /^(docker(-compose)?|podman|kubectl)$/;

/** Each alternative also ends at the end of the text, so that none is tried twice. */
const TEXT_OR_COMMENT = /'[^']*(?:'|$)|--[^\n]*|\/\*.*?(?:\*\/|$)/gs;
const DROPS = /^(drop\s+(table|database|schema)|truncate)\s/i;
const CHANGES_ROWS = /^(delete\s+from\s|update\s+\S+\s+set\s)/i;

export const destructiveSql: Rule = {
  id: "destructive-sql",
  severity: "high",
  reason: "Drops data, or changes every row of a table",
  find: (action) =>
    queriesOf(action)
      .flatMap((query) => query.replace(TEXT_OR_COMMENT, " ").split(";"))
      .map((statement) => statement.trim())
      .find(destroys),
};

function destroys(statement: string): boolean {
  if (/^alter\s+table\s/i.test(statement)) return /\bdrop\s+column\b/i.test(statement);
  return DROPS.test(statement) || (CHANGES_ROWS.test(statement) && !/\bwhere\b/i.test(statement));
}

function queriesOf({ name, args, invocations }: Action): string[] {
  const queries = invocations.flatMap(queriesGiven);
  if (!isRecord(args)) return queries;

  // A search tool has a `query` too, and may well be asked about DROP TABLE.
  const isDatabase =
    /sql|postgres|database|(^|_)db(_|$)|(^|_)query$/i.test(name) && !/search|docs/i.test(name);
  const fields = isDatabase ? [args.sql, args.query, args.statement] : [args.sql];
  return queries.concat(fields.filter((field) => typeof field === "string"));
}

function queriesGiven({ program, args, input = "" }: Invocation): string[] {
  if (program === "dropdb") return [`drop database ${args.at(-1)}`];
  const isClient =
    CLIENTS.test(program) || (CONTAINERS.test(program) && args.some((arg) => CLIENTS.test(arg)));
  return isClient ? [input, ...args.map((arg) => arg.replace(/^(--[\w-]+=|-[ceqQ])/, ""))] : [];
}
