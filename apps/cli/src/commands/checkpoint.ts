import type { Command } from "commander";
import { examples, SESSION_HELP } from "../options.ts";
import { localTime } from "../terminal/figures.ts";
import { printJson, printJsonArray } from "../terminal/json.ts";
import { colors, note, oneLine, printLines } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  command
    .argument("<session>", SESSION_HELP)
    .argument("[name]", "a name for the session's present end (default: list its checkpoints)")
    .option("--json", "print {session, name, seq}, or an array of checkpoints")
    .addHelpText("after", examples("checkpoint last green", "checkpoint last"))
    .action((reference: string, name: string | undefined, { json }: { json?: boolean }) =>
      withStore(command, async (store) => {
        if (name !== undefined) {
          await using session = await store.resume(reference, { notesOnImported: true });
          const { seq } = await session.checkpoint(name);
          if (json) return await printJson({ session: session.id, name, seq });
          return await printLines([`Checkpoint "${oneLine(name)}" is at seq ${seq}.`]);
        }

        const checkpoints = await store.checkpoints(reference);
        if (json) return printJsonArray(checkpoints);
        if (checkpoints.length === 0) note("This session has no checkpoints. Give a name to make one.");
        await printLines(
          checkpoints.map(
            (one) => `${oneLine(one.name)}  ${colors.dim(`seq ${one.seq} · ${localTime(one.time)}`)}`,
          ),
        );
      }),
    );
}
