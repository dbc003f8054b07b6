import { type RawBuilder, sql } from "kysely";

/** Narrows a report. All that is given must hold. */
export interface Filter {
  /** One session, with its subagents. */
  session?: string;
  /** Where sessions came from, such as `claude-code`. Recorded ones have `turnlog`. */
  source?: string;
  /** A working folder and all below it, or the last part of one's path. */
  project?: string;
  /** Sessions that used a model whose name contains this. */
  model?: string;
  since?: Date;
  /** Exclusive. */
  until?: Date;
}

export interface Page {
  limit?: number;
  offset?: number;
}

export type Condition = RawBuilder<boolean>;

export function allOf(conditions: (Condition | false | undefined)[]): Condition {
  const given = conditions.filter((condition) => condition !== false && condition !== undefined);
  return given.length > 0 ? sql`(${sql.join(given, sql` and `)})` : sql`1`;
}

/** Holds where `column`, which has the `key` of a session row, names a session that the filter admits. */
export function inSessions(column: string, filter: Filter, key: "id" | "session_id" = "id"): Condition {
  const { session, source, project, model } = filter;
  if ([session, source, project, model].every((part) => part === undefined)) return sql`1`;

  const admitted = allOf([
    session !== undefined && inFamily(session),
    source !== undefined && sql`f.source = ${source} collate nocase`,
    project !== undefined && inProject(project),
    model !== undefined &&
      sql`exists (select 1 from step_rows m where m.session = f.id and instr(lower(m.model), lower(${model})))`,
  ]);
  return sql`${sql.raw(column)} in (select f.${sql.raw(key)} from session_rows f where ${admitted})`;
}

export function inPeriod(column: string, { since, until }: Filter, as: "ms" | "iso" = "ms"): Condition {
  const value = (date: Date): string | number => (as === "ms" ? date.getTime() : date.toISOString());
  return allOf([
    since && sql`${sql.raw(column)} >= ${value(since)}`,
    until && sql`${sql.raw(column)} < ${value(until)}`,
  ]);
}

function inFamily(id: string): Condition {
  return sql`f.session_id in (
    with recursive family(id) as (
      select ${id} union
      select child.session_id from family join session_rows child on child.parent_id = family.id
      where child.relation = 'subagent'
    ) select id from family
  )`;
}

function inProject(project: string): Condition {
  const folder = project.replaceAll("\\", "/").replace(/\/+$/, "");
  const cwd = sql`(replace(f.cwd, '\\', '/') || '/')`;
  const isAbsolute = /^(\/|[a-z]:)/i.test(project);
  return isAbsolute
    ? sql`instr(${cwd}, ${`${folder}/`}) = 1`
    : sql`instr(lower('/' || ${cwd}), lower(${`/${folder}/`})) > 0`;
}
