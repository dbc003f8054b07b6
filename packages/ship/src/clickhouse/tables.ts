import type { ShipRecord } from "../records.ts";

export interface Table {
  name: string;
  /** Beside `ORIGIN`. They are named as the record's fields are. */
  columns: Record<string, string>;
  /** With `ORIGIN`, it names a row: one that comes again replaces the other. */
  key: string[];
  /** The column whose greater value wins. */
  version?: string;
}

const TEXT = "Nullable(String)";
const WHOLE = "Nullable(Int64)";
const NUMBER = "Nullable(Float64)";

export const ORIGIN = { session_id: "String", machine: "String", generation: "String" };
const PLACE = { seq: "Int64", turn: WHOLE, time: "String" };

function counted(name: string, columns: Record<string, string>): Table {
  const copy = {
    row_id: "String",
    version: "UInt64",
    key: TEXT,
    inherited: "UInt8",
    session_started_at: "String",
  };
  return { name, columns: { ...copy, ...PLACE, ...columns }, key: ["row_id"], version: "version" };
}

/** Each generation that a machine has begun and that is not yet deleted. A removal begins the empty generation. */
export const GENERATIONS: Table = {
  name: "generation_rows",
  columns: { mode: "String", begun: "UInt64" },
  key: [],
  version: "begun",
};

export const TABLES = {
  blob: {
    name: "blob_rows",
    columns: { digest: "String", part: "UInt32", parts: "UInt32", data: "String" },
    key: ["digest", "part"],
  },
  event: {
    name: "event_rows",
    columns: { ...PLACE, type: "String", inherited: "UInt8", line: "String" },
    key: ["seq"],
  },
  turn: counted("turn_rows", { prompt: TEXT, outcome: TEXT, duration_ms: NUMBER }),
  message: counted("message_rows", { role: TEXT, origin: TEXT, text: TEXT }),
  model_call: counted("model_call_rows", {
    request_id: TEXT,
    model: TEXT,
    provider: TEXT,
    purpose: TEXT,
    input_tokens: WHOLE,
    output_tokens: WHOLE,
    cache_read_tokens: WHOLE,
    cache_write_tokens: WHOLE,
    cost_usd: NUMBER,
  }),
  tool_call: counted("tool_call_rows", {
    call_id: TEXT,
    name: TEXT,
    args: TEXT,
    args_parsed: WHOLE,
    outcome: TEXT,
    duration_ms: NUMBER,
    kind: TEXT,
    command: TEXT,
    path: TEXT,
    mcp_server: TEXT,
    exit_code: NUMBER,
    error: TEXT,
    decision: TEXT,
    decided_by: TEXT,
  }),
  session: {
    name: "session_rows",
    columns: {
      source: TEXT,
      source_id: TEXT,
      parent_id: TEXT,
      relation: TEXT,
      cwd: TEXT,
      title: TEXT,
      started_at: "String",
      updated_at: "String",
      head_seq: "UInt64",
      head_hash: "String",
      agent: TEXT,
      metadata: TEXT,
      parent_seq: WHOLE,
      parent_call_id: TEXT,
      damaged_ranges: WHOLE,
      malformed_lines: WHOLE,
      unknown_events: WHOLE,
    },
    key: [],
    version: "head_seq",
  },
} satisfies Record<Exclude<ShipRecord["record"], "begin" | "removal">, Table>;

/** Generations come last: while one is listed, its deletion is tried again. */
export const ALL_TABLES: Table[] = [...Object.values(TABLES), GENERATIONS];
