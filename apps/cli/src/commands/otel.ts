import type { Command } from "commander";
import { examples, SESSION_HELP } from "../options.ts";
import { note } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  command
    .argument("<session>", SESSION_HELP)
    .option("--content", "include prompts, replies, arguments and results, with secrets masked")
    .addHelpText("after", examples("otel last"))
    .action((session: string, { content }: { content?: boolean }) =>
      withStore(command, async (store) => {
        const id = await store.resolve(session);
        const { sendSession } = await import("../otlp.ts");
        note(`Spans sent: ${await sendSession(store, id, content)}.`);
      }),
    );
}
