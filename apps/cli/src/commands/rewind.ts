import type { CutTarget } from "@turnlog/store";
import type { Command } from "commander";
import { withCutOptions } from "../cut-options.ts";
import { examples, SESSION_HELP } from "../options.ts";
import { printJson } from "../terminal/json.ts";
import { printLines } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  withCutOptions(command.argument("<session>", SESSION_HELP))
    .option("--json", "print {session, seq, base}")
    .addHelpText("after", examples("rewind last --turn 2", "rewind last --checkpoint green"))
    .action((reference: string, { json, checkpoint, turn, at }: CutTarget & { json?: boolean }) =>
      withStore(command, async (store) => {
        await using session = await store.resume(reference);
        const { seq, base } = await session.rewind({ checkpoint, turn, at });
        if (json) return printJson({ session: session.id, seq, base });
        await printLines([`Rewound to seq ${base}. What came after stays in the transcript, marked.`]);
      }),
    );
}
