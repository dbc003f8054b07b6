import { resolve } from "node:path";
import { TurnlogError } from "@turnlog/events";
import type { Filter, Store } from "@turnlog/store";
import { type Command, InvalidArgumentError, Option } from "commander";

export const SESSION_HELP = `an id, a unique start or end of one, the agent's own id, or "last"`;

export function wholeNumber(text: string): number {
  if (!/^\s*\d{1,15}\s*$/.test(text)) throw new InvalidArgumentError("Give a whole number, 0 or more.");
  return Number(text);
}

/** An option that takes one of `choices`, in any letter case. */
export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    const chosen = text.trim().toLowerCase();
    if (!choices.includes(chosen)) throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.`);
    return chosen;
  });
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  turnlog ${line}`).join("\n")}`;
}

export interface FilterOptions {
  session?: string;
  source?: string;
  project?: string;
  model?: string;
  since?: string;
  until?: string;
  tz?: string;
}

export function withFilters(command: Command): Command {
  return command
    .option("--session <session>", "only this session and its subagents")
    .option("--project <folder>", "only this working folder: a path, or a folder's name")
    .option("--source <name>", "only this source, such as claude-code")
    .option("--model <text>", "only where a model with this in its name was used")
    .option("--since <time>", "from this time: 7d, 12h, yesterday, 2026-01-31T09:30")
    .option("--until <time>", "up to this time; a day includes all of it");
}

export async function filterOf(store: Store, options: FilterOptions): Promise<Filter> {
  const { session, source, model, project } = options;
  return {
    ...(await periodOf(options)),
    session: session === undefined ? undefined : await store.resolve(session),
    project: project !== undefined && /^\.\.?([\\/]|$)/.test(project) ? resolve(project) : project,
    source,
    model,
  };
}

async function periodOf(options: FilterOptions): Promise<Pick<Filter, "since" | "until">> {
  if (options.since === undefined && options.until === undefined) return {};

  const { parseTime } = await import("./dates.ts");
  const [since, until] = (["since", "until"] as const).map((edge) => {
    const text = options[edge];
    return text === undefined ? undefined : new Date(parseTime(text, edge, options.tz));
  });
  if (since && until && since > until) {
    throw new TurnlogError(
      "invalid_argument",
      "--since is later than --until, so nothing can match. Swap them.",
    );
  }
  return { since, until };
}

/** `--limit 0` lifts the limit. */
export function limitOf(given: number | undefined, byDefault?: number): number | undefined {
  return (given ?? byDefault) || undefined;
}
