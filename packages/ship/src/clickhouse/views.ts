import { GENERATIONS, TABLES, type Table } from "./tables.ts";

const COPY = "session_id, machine, generation";
const PLACE = ["session_id", "seq", "turn", "time"];

/** As in a store: the copy that is not inherited, else the one in the earliest session. */
const OWNER_ORDER = "inherited, session_started_at, session_id, seq, row_id";

interface Counted {
  /** Taken from the copy that owns the row. */
  owner: string[];
  /** Taken from the copy with the most `knowledge`. */
  best?: string[];
  knowledge?: string;
}

/** The public tables, each after those that it reads. Nothing in them waits for a merge. */
export function viewsOf(database: string): Record<string, string> {
  const rowsOf = (table: Table) => `\`${database}\`.${table.name} FINAL`;
  const current = (table: Table) =>
    `${rowsOf(table)} WHERE (${COPY}) GLOBAL IN (SELECT ${COPY} FROM \`${database}\`.current_copies)`;

  const counted = (table: Table, { owner, best = [], knowledge = "0" }: Counted) => {
    // An aggregate skips NULL, but not a tuple that holds it.
    const pick = (rank: string) => (column: string) => {
      const [source, name = source] = column.split(" AS ");
      return `tupleElement(argMin(tuple(${source}), ${rank}), 1) AS ${name}`;
    };
    const sources = [...owner, ...best].map((column) => column.split(" AS ")[0]);
    return `
      SELECT ${[...owner.map(pick("owner_rank")), ...best.map(pick("best_rank")), pick("owner_rank")("machine")].join(", ")}
      FROM (
        SELECT ${sources.join(", ")}, machine,
          ifNull(concat('key ', key), concat('row ', session_id, ' ', row_id)) AS identity,
          (${OWNER_ORDER}) AS owner_rank, (0 - ${knowledge}, ${OWNER_ORDER}) AS best_rank
        FROM ${current(table)} AND (key IS NOT NULL OR inherited = 0)
      ) GROUP BY identity`;
  };

  return {
    // Each machine's newest generation of each session, once its row of `sessions` has come.
    copies: `
      SELECT ${COPY}, mode, head_seq, head_hash, started_at
      FROM (SELECT ${COPY}, head_seq, head_hash, started_at FROM ${rowsOf(TABLES.session)}) AS heads
      ALL INNER JOIN (
        SELECT session_id, machine, argMax(generation, begun) AS generation, argMax(mode, begun) AS mode
        FROM \`${database}\`.${GENERATIONS.name} GROUP BY session_id, machine
      ) AS newest USING (${COPY})`,

    // The copy that goes furthest, and of those the one that discloses most. Logs that share an id
    // but began at different times are different sessions, as they would be in one store.
    current_copies: `
      SELECT ${COPY} FROM \`${database}\`.copies
      ORDER BY head_seq DESC, mode = 'full' DESC, mode = 'redacted' DESC, machine LIMIT 1 BY session_id, started_at`,

    sessions: `SELECT session_id AS id, ${Object.keys(TABLES.session.columns).join(", ")}, machine FROM ${current(TABLES.session)}`,
    turns: counted(TABLES.turn, {
      owner: ["session_id", "turn", "seq", "prompt", "outcome", "time AS started_at", "duration_ms"],
    }),
    messages: counted(TABLES.message, { owner: [...PLACE, "role", "origin", "text"] }),
    model_calls: counted(TABLES.model_call, {
      owner: [...PLACE, "request_id", "purpose"],
      best: [
        "model",
        "input_tokens",
        "output_tokens",
        "cache_read_tokens",
        "cache_write_tokens",
        "cost_usd",
        "provider",
      ],
      knowledge: "ifNull(output_tokens, 0)",
    }),
    tool_calls: counted(TABLES.tool_call, {
      owner: [...PLACE, "call_id", "name", "args", "args_parsed", "kind", "command", "path", "mcp_server"],
      best: ["outcome", "duration_ms", "exit_code", "error", "decision", "decided_by"],
      knowledge: "(ifNull(outcome, 'unknown') NOT IN ('unanswered', 'unknown'))",
    }),
    events: `SELECT ${PLACE.join(", ")}, type, inherited, machine FROM ${current(TABLES.event)}`,
    raw_events: `SELECT session_id, seq, type, line, machine FROM ${current(TABLES.event)}`,
    blobs: `SELECT session_id, digest, part, parts, data, machine FROM ${current(TABLES.blob)}`,
  };
}
