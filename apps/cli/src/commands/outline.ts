import type { OutlineTurn } from "@turnlog/store";
import type { Command } from "commander";
import { examples, SESSION_HELP } from "../options.ts";
import { localTime } from "../terminal/figures.ts";
import { printJsonArray } from "../terminal/json.ts";
import { colors, note, oneLine, printLines, terminalWidth } from "../terminal/output.ts";
import { sessionHeading } from "../terminal/session-heading.ts";
import { clip } from "../terminal/width.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  command
    .argument("<session>", SESSION_HELP)
    .option("--json", "print a JSON array of turns")
    .addHelpText("after", examples("outline last"))
    .action((session: string, options: { json?: boolean }) =>
      withStore(command, async (store) => {
        const id = await store.resolve(session);
        const turns = await store.outline(id);
        if (options.json) return printJsonArray(turns);

        await printLines([
          ...(await sessionHeading(store, id)),
          ...turns.flatMap((turn) => [...linesOf(turn)]),
        ]);
        if (turns.length === 0) note("This session has no turns.");
      }),
    );
}

function* linesOf(turn: OutlineTurn): Generator<string> {
  const { outcome, prompt, answer } = turn;
  const marks = [
    turn.rewound && "rewound",
    turn.inherited && "inherited",
    outcome !== "completed" && outcome,
  ];
  const place = colors.dim(`seq ${turn.seq}–${turn.endSeq} · ${localTime(turn.time)}`);
  const tools = turn.tools.map(({ name, calls }) => (calls > 1 ? `${name} ×${calls}` : name)).join(", ");
  const field = (label: string, text: string) =>
    `  ${colors.dim(label)}  ${clip(oneLine(text), terminalWidth() - 10)}`;

  yield "";
  yield [
    colors.bold(`Turn ${turn.turn}`),
    place,
    ...marks.filter(Boolean).map((mark) => colors.yellow(`${mark}`)),
  ].join("  ");
  if (prompt) yield field("prompt", prompt);
  if (tools) yield field("tools ", tools);
  if (answer) yield field("answer", answer);
}
