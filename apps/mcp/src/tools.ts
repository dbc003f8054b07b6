import { auditRules } from "@turnlog/audit";
import { cut, TOOL_OUTCOMES } from "@turnlog/events";
import { TOOL_KINDS } from "@turnlog/messages";
import type { Filter, ToolCallRecord } from "@turnlog/store";
import * as z from "zod";
import { LONGEST_ANSWER, pageOf, skipping, untrusted } from "./answer.ts";
import { resolveIn, type Scope, sessionsIn } from "./scope.ts";

export interface Tool {
  description: string;
  input: z.ZodObject;
  run(scope: Scope, args: never): Promise<string>;
}

function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (scope: Scope, args: z.infer<z.ZodObject<Shape>>) => Promise<string>,
): Tool {
  return { description, input: z.strictObject(shape), run };
}

const session = z.string().describe('A session\'s id, or "last" for the most recently active');
const paging = {
  limit: z.int().min(1).max(200).default(20),
  offset: z.int().nonnegative().default(0).describe("The next_offset of the page before"),
};
const filters = {
  session: session.optional(),
  source: z.string().optional().describe("The agent, such as claude-code or codex"),
  since: z.union([z.iso.date(), z.iso.datetime({ offset: true })]).optional(),
};

async function filterOf(
  scope: Scope,
  { session, source, since }: z.infer<z.ZodObject<typeof filters>>,
): Promise<Filter> {
  const id = session === undefined ? undefined : await resolveIn(scope, session);
  return {
    session: id,
    source,
    since: since === undefined ? undefined : new Date(since),
    project: scope.project,
  };
}

/** One more than a page, to know whether another follows. */
function ahead({ offset, limit }: { offset: number; limit: number }): { offset: number; limit: number } {
  return { offset, limit: limit + 1 };
}

/** Titles and outlines hold the start of a text. Having seen the whole, the masker knows a secret by its start. */
async function showMasker(
  { store, mask }: Scope,
  condition: string,
  params: (string | number)[],
): Promise<void> {
  for await (const { text } of store.sqlRows(
    `select substr(text, 1, 5000) text from messages where ${condition}`,
    params,
  ))
    mask(text);
}

function briefly({ session_id, seq, turn, time, name, args, outcome, decided_by, prompt }: ToolCallRecord) {
  return { session_id, seq, turn, time, name, args, outcome, decided_by, prompt };
}

export const TOOLS: Record<string, Tool> = {
  search: tool(
    "Finds past prompts, replies, tool arguments and results that hold every word of the query, newest first.",
    { query: z.string().min(1), ...filters, ...paging },
    async (scope, args) => {
      const hits = await scope.store.search(args.query, {
        ...(await filterOf(scope, args)),
        ...ahead(args),
        mask: scope.mask,
      });
      return pageOf(
        scope,
        hits.map(({ highlights, title, ...hit }) => hit),
        args,
      );
    },
  ),

  list: tool(
    "Lists sessions, the most recently active first.",
    { ...filters, ...paging },
    async (scope, args) => {
      const sessions = await scope.store.list({ ...(await filterOf(scope, args)), ...ahead(args) });
      const ids = JSON.stringify(sessions.map(({ id }) => id));
      await showMasker(
        scope,
        "role = 'user' and turn <= 3 and session_id in (select value from json_each(?))",
        [ids],
      );

      const rows = sessions.map(
        ({ id, title, source, cwd, updated_at, turns, tool_calls, relation, parent_id }) => {
          return { id, title, source, cwd, updated_at, turns, tool_calls, relation, parent_id };
        },
      );
      return pageOf(scope, rows, args);
    },
  ),

  outline: tool(
    "Gives each turn of a session: its prompt, its tools and the start of its answer.",
    { session, ...paging },
    async (scope, args) => {
      const id = await resolveIn(scope, args.session);
      const turns = (await scope.store.outline(id)).slice(args.offset, args.offset + args.limit + 1);
      await showMasker(scope, "session_id = ? and turn between ? and ?", [
        id,
        args.offset + 1,
        args.offset + args.limit,
      ]);
      return pageOf(scope, turns, args);
    },
  ),

  read_turn: tool(
    "Gives what happened in one turn: messages, tool calls and results. Long texts are cut; read_event has them whole.",
    { session, turn: z.int().min(1), ...paging, limit: paging.limit.unwrap().default(100) },
    async (scope, args) => {
      const entries = scope.store.transcript(await resolveIn(scope, args.session), { turn: args.turn });
      return pageOf(scope, skipping(args.offset, entries), args);
    },
  ),

  read_event: tool(
    "Gives one event as JSON text, a part at a time.",
    { session, seq: z.int().nonnegative(), offset: paging.offset },
    async (scope, { session, seq, offset }) => {
      const { event } = await scope.store.line(await resolveIn(scope, session), seq);
      // A secret may be split over the deltas of several chunks. The reply that follows has their text whole.
      const data = event.type === "assistant.chunk" ? {} : event.data;
      const json = JSON.stringify(scope.mask({ type: event.type, data }));
      const text = cut(json.slice(offset), LONGEST_ANSWER / 2 - 200);
      return untrusted({
        json: text,
        next_offset: offset + text.length < json.length ? offset + text.length : null,
      });
    },
  ),

  audit: tool(
    "Lists tool calls with their arguments, outcomes and prompts, newest first. With rules, only the risky ones, and why.",
    {
      tool: z.string().optional(),
      kind: z.enum(TOOL_KINDS).optional(),
      outcome: z.enum([...TOOL_OUTCOMES, "unanswered"]).optional(),
      match: z.string().optional().describe("Text in the arguments"),
      path: z.string().optional().describe("Text in a path that the call names"),
      rules: z.boolean().default(false),
      ...filters,
      ...paging,
    },
    async (scope, args) => {
      const { tool, kind, outcome, match, path } = args;
      const filter = {
        ...(await filterOf(scope, args)),
        ...ahead(args),
        tool,
        kind,
        outcome,
        match,
        path,
        newestFirst: true,
      };
      if (!args.rules) return pageOf(scope, (await scope.store.toolCalls(filter)).map(briefly), args);

      const { findings } = await auditRules(scope.store, filter);
      const rows = findings.map((found) => ({
        rule: found.rule,
        severity: found.severity,
        reason: found.reason,
        ...briefly(found),
      }));
      return pageOf(scope, rows, args);
    },
  ),

  sql: tool(
    `Runs one read-only SQLite query. Plain SUM and COUNT are right. Times are ISO 8601 text. The main tables:
sessions(id, source, parent_id, relation, cwd, title, started_at, updated_at)
turns(session_id, turn, seq, prompt, outcome, started_at, duration_ms)
messages(session_id, seq, turn, time, role, origin, text)
model_calls(session_id, seq, turn, time, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd)
tool_calls(session_id, seq, turn, time, name, args, outcome, duration_ms, kind, command, path, mcp_server, error, prompt)
file_changes(session_id, seq, turn, time, path, name, outcome, prompt)`,
    { query: z.string().min(1), ...paging, limit: paging.limit.unwrap().default(50) },
    async (scope, args) => {
      const rows = scope.store.sqlRows(args.query, [], { sessions: await sessionsIn(scope) });
      return pageOf(scope, skipping(args.offset, rows), args);
    },
  ),
};
