import type { Store } from "@turnlog/store";
import type { Command } from "commander";
import { examples, SESSION_HELP, wholeNumber } from "../options.ts";
import { printJsonArray } from "../terminal/json.ts";
import { note, printLines } from "../terminal/output.ts";
import { sessionHeading } from "../terminal/session-heading.ts";
import { TranscriptView } from "../terminal/transcript.ts";
import { withStore } from "../with-store.ts";

interface Options {
  turn?: number;
  at?: number;
  context?: boolean;
  full?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<session>", SESSION_HELP)
    .option("--turn <number>", "only this turn, counted from 1", wholeNumber)
    .option("--at <seq>", "stop after this seq", wholeNumber)
    .option("--context", "show what the model saw at that point, not what happened")
    .option("--full", "don't shorten tool output, reasoning and injected text")
    .option("--json", "print a JSON array of entries, or of messages")
    .addHelpText(
      "after",
      examples("replay last", "replay last --turn 2 --full", "replay last --at 40 --context"),
    )
    .action((session: string, options: Options) =>
      withStore(command, (store) => replay(store, session, options)),
    );
}

export async function replay(store: Store, session: string, options: Options): Promise<void> {
  const { turn, at } = options;
  const id = await store.resolve(session);
  const view = new TranscriptView(options);

  if (options.context) {
    const messages = await store.context(id, { turn, at });
    if (options.json) return printJsonArray(messages);
    await printLines([
      ...(await sessionHeading(store, id)),
      ...messages.flatMap((message) => view.message(message)),
    ]);
  } else {
    const entries = store.transcript(id, { turn, at });
    if (options.json) return printJsonArray(entries);

    // The heading waits for the first entry, so that a turn that does not exist gives an error and no more.
    const heading = await sessionHeading(store, id);
    async function* lines() {
      for await (const entry of entries) {
        const block = heading.splice(0).concat(view.entry(entry));
        if (block.length > 0) yield block.join("\n");
      }
      yield* heading;
    }
    await printLines(lines());
  }
  if (view.hasShortened) note("\nSome long texts were shortened. --full shows them whole.");
}
