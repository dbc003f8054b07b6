import type { VerifyReport } from "@turnlog/store";
import type { Command } from "commander";
import { examples, SESSION_HELP } from "../options.ts";
import { plural } from "../terminal/figures.ts";
import { printJsonArray } from "../terminal/json.ts";
import { colors, note, oneLine, printLines } from "../terminal/output.ts";
import { explainNothing, withStore } from "../with-store.ts";

interface Options {
  repair?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[session]", `${SESSION_HELP} (default: all)`)
    .option("--repair", "rewrite a damaged log, keeping the damaged bytes in a blob")
    .option("--json", "print a JSON array with a report for each session")
    .addHelpText("after", examples("verify", "verify last --repair"))
    .action((session: string | undefined, { repair, json }: Options) =>
      withStore(command, async (store) => {
        const reports = await store.verify(session, { repair });
        const isDamaged = reports.some(({ problems }) => problems.length > 0);
        if (isDamaged) process.exitCode = 1;

        if (json) await printJsonArray(reports);
        else if (reports.length > 0) await printLines(lines(reports));

        if (reports.length === 0) await explainNothing(store);
        if (isDamaged && !repair)
          note("`turnlog verify --repair` keeps every good event and sets the rest aside.");
      }),
    );
}

function* lines(reports: VerifyReport[]): Generator<string> {
  for (const { session, problems, repaired } of reports) {
    const describe = ({ seq, reason }: { seq: number; reason: string }) =>
      oneLine(`${session} seq ${seq}: ${reason}`);
    for (const problem of repaired) yield `${colors.yellow("repaired")} ${describe(problem)}`;
    for (const problem of problems) yield `${colors.red("damaged")} ${describe(problem)}`;
  }

  const sum = (measure: (report: VerifyReport) => number) =>
    reports.reduce((total, report) => total + measure(report), 0);
  const damaged = sum(({ problems }) => Math.sign(problems.length));
  const verdict =
    damaged > 0 ? colors.red(`${plural(damaged, "session")} damaged`) : colors.green("all intact");
  yield `Checked ${plural(
    sum(({ events }) => events),
    "event",
  )} in ${plural(reports.length, "session")}: ${verdict}.`;

  const unknown = sum(({ unknownEvents }) => unknownEvents);
  if (unknown > 0) yield `Kept, but unknown to this release: ${plural(unknown, "event")}.`;
  const rewritten = reports.filter(({ rewrites }) => rewrites.length > 0);
  for (const { session, rewrites } of rewritten)
    yield oneLine(`${session} was rewritten: ${rewrites.join(", ")}.`);
}
