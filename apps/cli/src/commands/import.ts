import type { Receipt } from "@turnlog/store";
import type { Command } from "commander";
import { examples } from "../options.ts";
import { count, plural, withTilde } from "../terminal/figures.ts";
import { printJson } from "../terminal/json.ts";
import { note, oneLine, printLines, reportError } from "../terminal/output.ts";
import { Progress } from "../terminal/progress.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  command
    .argument("[paths...]", "files or folders (default: the agents' usual folders)")
    .option("--json", "print the receipt as JSON")
    .addHelpText("after", examples("import", "import ~/backup/claude-logs session.jsonl"))
    .action((paths: string[], options: { json?: boolean }) =>
      withStore(command, async (store) => {
        using progress = new Progress("Importing");
        const receipt = await store.import(paths, {
          onProgress: ({ done, total }) => progress.update(done, total),
        });
        progress.clear();

        for (const { path, line, severity, message } of receipt.problems) {
          const text = `${path}${line === undefined ? "" : `:${line}`}: ${message}`;
          if (severity === "note") note(oneLine(text));
          else reportError(text);
        }
        if (receipt.problems.some(({ severity }) => severity === "error")) process.exitCode = 1;

        if (options.json) return printJson(receipt);
        await printLines(summary(receipt, store.dir));
        if (receipt.sessions > 0) note("Next: `turnlog list`, `turnlog stats` or `turnlog replay last`.");
      }),
    );
}

function* summary({ sessions, lines, files }: Receipt, dir: string): Generator<string> {
  const fileCounts = Object.entries(files).filter(([, number]) => number > 0);
  if (fileCounts.length === 0) {
    yield "Found no log files. Name a file or folder: turnlog import PATH";
    return;
  }

  yield sessions > 0
    ? `Imported ${plural(sessions, "session")} into ${oneLine(withTilde(dir))}`
    : "Nothing new was imported.";
  yield `  Files  ${fileCounts.map(([status, number]) => `${count(number)} ${status === "skipped" ? "skipped (empty or no log)" : status}`).join(", ")}`;
  if (lines.read > 0) {
    const parts = `${count(lines.stored)} stored, ${count(lines.kept)} kept uninterpreted, ${count(lines.malformed)} malformed`;
    yield `  Lines  ${count(lines.read)} read: ${parts}`;
  }
}
