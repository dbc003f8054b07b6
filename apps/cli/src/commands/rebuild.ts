import type { Command } from "commander";
import { examples } from "../options.ts";
import { plural } from "../terminal/figures.ts";
import { printJson } from "../terminal/json.ts";
import { printLines } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  command
    .option("--json", "print JSON")
    .addHelpText("after", examples("rebuild"))
    .action(({ json }: { json?: boolean }) =>
      withStore(command, async (store) => {
        await store.rebuild();
        const sessions = (await store.list()).length;
        await (json
          ? printJson({ sessions })
          : printLines([`Rebuilt the index of ${plural(sessions, "session")}.`]));
      }),
    );
}
