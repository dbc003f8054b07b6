import { excerpt } from "@turnlog/events";
import { TOOL_KINDS } from "@turnlog/messages";
import type { Store, ToolCallRecord } from "@turnlog/store";
import { type Command, Option } from "commander";
import {
  choice,
  examples,
  type FilterOptions,
  filterOf,
  limitOf,
  wholeNumber,
  withFilters,
} from "../options.ts";
import { csvLine } from "../terminal/csv.ts";
import { localTime, shortId } from "../terminal/figures.ts";
import { printJsonArray } from "../terminal/json.ts";
import { colors, note, oneLine, print, printLines, terminalWidth } from "../terminal/output.ts";
import { argumentLines } from "../terminal/transcript.ts";
import { clip } from "../terminal/width.ts";
import { explainNothing, withStore } from "../with-store.ts";

interface Options extends FilterOptions {
  tool?: string;
  kind?: ToolCallRecord["kind"];
  outcome?: ToolCallRecord["outcome"];
  match?: string;
  path?: string;
  limit?: number;
  full?: boolean;
  json?: boolean;
  csv?: boolean;
}

const OUTCOMES = ["ok", "error", "denied", "cancelled", "not_started", "unknown", "unanswered"];
const TEXT_LIMIT = 50;
const ARGUMENT_LINES = 12;
const ARGUMENT_LENGTH = 4000;

export function define(command: Command): void {
  command
    .option("--tool <name>", "only this tool")
    .addOption(choice("--kind <kind>", "only this kind of tool, whatever the agent calls it", TOOL_KINDS))
    .option("--match <text>", "only calls with this text in their arguments")
    .option("--path <path>", "only calls on a path with this in it, or that fits a * pattern")
    .addOption(choice("--outcome <outcome>", "only calls that ended so", OUTCOMES));
  withFilters(command)
    .option(
      "-n, --limit <count>",
      `the latest so many; 0 for all (default: ${TEXT_LIMIT}, and all for JSON and CSV)`,
      wholeNumber,
    )
    .option("--full", "don't shorten long arguments")
    .option("--json", "print a JSON array of rows of tool_calls")
    .addOption(new Option("--csv", "print those rows as CSV").conflicts("json"))
    .addHelpText(
      "after",
      examples(
        `audit --kind shell --match "rm -rf"`,
        "audit --outcome denied --since 7d",
        `audit --path "*.env" --csv`,
      ),
    )
    .action((options: Options) => withStore(command, (store) => audit(store, options)));
}

export async function audit(store: Store, options: Options): Promise<void> {
  const { tool, kind, outcome, match, path } = options;
  const filter = { ...(await filterOf(store, options)), tool, kind, outcome, match, path };
  const limit = limitOf(options.limit, options.json || options.csv ? undefined : TEXT_LIMIT);
  const found = await store.toolCalls({ ...filter, newestFirst: true, limit: limit && limit + 1 });
  const calls = found.slice(0, limit).reverse();

  if (options.json) await printJsonArray(calls);
  else if (options.csv) await print(csvLines(store, calls));
  else await printLines(textLines(calls, options));

  if (calls.length === 0) await explainNothing(store, "No tool call matches.");
  if (found.length > calls.length) note(`These are the latest ${calls.length}. --limit 0 shows all.`);
}

async function* csvLines(store: Store, calls: ToolCallRecord[]): AsyncGenerator<string> {
  const schema = await store.schema();
  yield csvLine(schema.find(({ table }) => table === "tool_calls")?.columns ?? []);
  for (const call of calls) yield csvLine(Object.values(call));
}

function* textLines(calls: ToolCallRecord[], { full }: Options): Generator<string> {
  for (const call of calls) {
    const paint = call.outcome === "ok" ? colors.green : colors.red;
    const place = [
      call.turn && `turn ${call.turn}`,
      `seq ${call.seq}`,
      localTime(call.time),
      call.rewound && "rewound",
    ];
    const where = `${colors.cyan(shortId(call.session_id))} ${colors.dim(place.filter(Boolean).join(" · "))}`;
    if (call !== calls[0]) yield "";
    yield `${colors.bold(oneLine(call.name))}  ${paint(call.outcome)}  ${where}`;

    const lines = argumentLines(JSON.parse(call.args), full ? undefined : ARGUMENT_LENGTH);
    const shown = full || lines.length <= ARGUMENT_LINES + 1 ? lines : lines.slice(0, ARGUMENT_LINES);
    yield* shown;
    if (shown !== lines) yield colors.dim("  … --full shows the rest");

    if (call.requested_args) yield field("requested", call.requested_args);
    if (call.decision === "denied")
      yield field(`denied by ${call.decided_by}`, call.decision_reason ?? call.error ?? "");
    else if (call.error) yield field("result", call.error);
    if (call.prompt) yield field("prompt", call.prompt);
  }
}

function field(label: string, text: string): string {
  return `  ${colors.dim(`${label}:`)} ${clip(oneLine(excerpt(text, 300)), terminalWidth() - label.length - 4)}`;
}
