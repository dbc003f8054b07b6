import type { Command } from "commander";
import { examples, SESSION_HELP } from "../options.ts";
import { printJson } from "../terminal/json.ts";
import { oneLine, printLines } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  command
    .argument("<session>", SESSION_HELP)
    .argument("[title...]", 'your title, which no other replaces; "" withdraws it (default: show the title)')
    .option("--json", "print {session, title}")
    .addHelpText("after", examples('title last "Fix the build"', "title last"))
    .action((reference: string, words: string[], { json }: { json?: boolean }) =>
      withStore(command, async (store) => {
        const id = await store.resolve(reference);
        if (words.length > 0) {
          await using session = await store.resume(id, { notesOnImported: true });
          session.append({ type: "title.set", data: { title: words.join(" "), by: "user" } });
        }

        const { title } = await store.summary(id);
        await (json ? printJson({ session: id, title }) : printLines([oneLine(title ?? "(untitled)")]));
      }),
    );
}
