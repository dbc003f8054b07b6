import type { CutTarget } from "@turnlog/store";
import type { Command } from "commander";
import { withCutOptions } from "../cut-options.ts";
import { examples, SESSION_HELP } from "../options.ts";
import { printJson } from "../terminal/json.ts";
import { note, printLines } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  withCutOptions(command.argument("<session>", SESSION_HELP))
    .option("--json", "print {session, parent, parentSeq}")
    .addHelpText("after", examples("fork last", "fork last --turn 2"))
    .action((reference: string, { json, checkpoint, turn, at }: CutTarget & { json?: boolean }) =>
      withStore(command, async (store) => {
        const fork = await store.fork(reference, { checkpoint, turn, at });
        await fork.close();

        for await (const event of store.events(fork.id, { to: 0 })) {
          const parent = event.type === "session.started" ? event.data.parent : undefined;
          if (json) return printJson({ session: fork.id, parent: parent?.session, parentSeq: parent?.seq });
          note(`Forked after seq ${parent?.seq}. The new session is:`);
        }
        await printLines([fork.id]);
      }),
    );
}
