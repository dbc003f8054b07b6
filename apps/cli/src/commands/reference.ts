import { printable } from "@turnlog/export";
import type { Command } from "commander";
import { examples, SESSION_HELP, wholeNumber } from "../options.ts";
import { printJson } from "../terminal/json.ts";
import { printLines } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  command
    .argument("<session>", SESSION_HELP)
    .option("--length <characters>", "the most that it may hold (default: 8000)", wholeNumber)
    .option("--json", "print the data of a reference.added event")
    .addHelpText("after", examples("reference last", "reference last --length 2000"))
    .action((session: string, { length, json }: { length?: number; json?: boolean }) =>
      withStore(command, async (store) => {
        const snapshot = await store.snapshot(session, { length });
        await (json ? printJson(snapshot) : printLines([printable(snapshot.text)]));
      }),
    );
}
