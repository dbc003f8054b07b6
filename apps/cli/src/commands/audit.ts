import { PATTERNS, type Pattern, SEVERITIES, type Severity } from "@turnlog/audit";
import { TurnlogError } from "@turnlog/events";
import { TOOL_KINDS } from "@turnlog/messages";
import type { Store, ToolCallFilter, ToolCallRecord } from "@turnlog/store";
import { type Command, Option } from "commander";
import { callLines, csvLines, type Presentation, TEXT_LIMIT } from "../audit/call-lines.ts";
import { reportPatterns } from "../audit/patterns.ts";
import { reportRules } from "../audit/rules.ts";
import {
  choice,
  examples,
  type FilterOptions,
  filterOf,
  limitOf,
  wholeNumber,
  withFilters,
} from "../options.ts";
import { plural } from "../terminal/figures.ts";
import { printJsonArray } from "../terminal/json.ts";
import { note, print, printLines } from "../terminal/output.ts";
import { explainNothing, withStore } from "../with-store.ts";

interface Options extends FilterOptions, Presentation {
  tool?: string;
  kind?: ToolCallRecord["kind"];
  outcome?: ToolCallRecord["outcome"];
  match?: string;
  path?: string;
  rules?: string | true;
  rule?: string;
  severity?: Severity;
  failOn?: Severity;
  patterns?: Pattern | true;
  secrets?: boolean;
}

const OUTCOMES = ["ok", "error", "denied", "cancelled", "not_started", "unknown", "unanswered"];
const RULE_AND_CALL_OPTIONS = ["rules", "rule", "severity", "tool", "kind", "match", "path", "outcome"];

export function define(command: Command): void {
  command
    .option(
      "--rules [file]",
      "only calls that break a rule: built in, in the store's rules.json or in this file",
    )
    .option("--rule <id>", "only what breaks this rule", (id) => id.trim().toLowerCase())
    .addOption(
      choice("--severity <severity>", "only what breaks a rule of this severity or more", SEVERITIES),
    )
    .addOption(
      choice("--fail-on <severity>", "exit with 1 on a finding of this severity or more", SEVERITIES),
    )
    .addOption(
      choice("--patterns [pattern]", "show patterns across calls, or one of them", PATTERNS).conflicts([
        ...RULE_AND_CALL_OPTIONS,
        "failOn",
        "secrets",
      ]),
    )
    .addOption(
      new Option("--secrets", "show where secrets are, never their values").conflicts(RULE_AND_CALL_OPTIONS),
    )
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
        "audit --rules --fail-on high --since 1d",
        "audit --patterns denials",
        "audit --secrets",
      ),
    )
    .action((options: Options) => withStore(command, (store) => audit(store, options)));
}

export async function audit(store: Store, options: Options): Promise<void> {
  const { tool, kind, outcome, match, path, json, csv, failOn } = options;
  if (failOn && options.severity && SEVERITIES.indexOf(options.severity) > SEVERITIES.indexOf(failOn)) {
    const message = `--severity ${options.severity} would hide findings from --fail-on ${failOn}. Leave it out.`;
    throw new TurnlogError("invalid_argument", message);
  }

  const sessions = await filterOf(store, options);
  const filter = { ...sessions, tool, kind, outcome, match, path };
  let failing = 0;

  if (options.secrets) {
    const { reportSecrets } = await import("../audit/secrets.ts");
    failing = await reportSecrets(store, sessions, { json, csv, limit: options.limit });
  } else if (options.patterns) {
    await reportPatterns(store, sessions, options);
  } else if ([options.rules, options.rule, options.severity, failOn].some((given) => given !== undefined)) {
    for (const { severity, findings } of await reportRules(store, filter, options)) {
      if (failOn && SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(failOn)) failing += findings;
    }
  } else {
    await listCalls(store, filter, options);
  }

  if (failOn && failing > 0) {
    note(`Failed: ${plural(failing, "finding")} of severity ${failOn} or more.`);
    process.exitCode = 1;
  }
}

async function listCalls(store: Store, filter: ToolCallFilter, options: Options): Promise<void> {
  const limit = limitOf(options.limit, options.json || options.csv ? undefined : TEXT_LIMIT);
  const found = await store.toolCalls({ ...filter, newestFirst: true, limit: limit && limit + 1 });
  const calls = found.slice(0, limit).reverse();

  if (options.json) await printJsonArray(calls);
  else if (options.csv) await print(csvLines(store, calls));
  else await printLines(textLines(calls, options));

  if (calls.length === 0) await explainNothing(store, "No tool call matches.");
  if (found.length > calls.length) note(`These are the latest ${calls.length}. --limit 0 shows all.`);
}

function* textLines(calls: ToolCallRecord[], options: Options): Generator<string> {
  for (const call of calls) {
    if (call !== calls[0]) yield "";
    yield* callLines(call, options);
  }
}
