import { type Command, Option } from "commander";
import { wholeNumber } from "./options.ts";

/** The ways to say where to fork or rewind to. They parse into a `CutTarget`. */
export function withCutOptions(command: Command): Command {
  return command
    .addOption(new Option("--checkpoint <name>", "at this checkpoint").conflicts(["turn", "at"]))
    .addOption(
      new Option("--turn <number>", "at the end of this turn; 0 is the start")
        .argParser(wholeNumber)
        .conflicts("at"),
    )
    .option("--at <seq>", "just after this seq, where no call awaits its result", wholeNumber);
}
