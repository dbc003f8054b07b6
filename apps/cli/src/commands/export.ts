import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { hasCode, TurnlogError } from "@turnlog/events";
import { EXPORT_FORMATS, type ExportFormat, escapeControls } from "@turnlog/export";
import type { Command } from "commander";
import { choice, examples, SESSION_HELP, wholeNumber } from "../options.ts";
import { note, print, warn } from "../terminal/output.ts";
import { withStore } from "../with-store.ts";

interface Options {
  format?: ExportFormat;
  out?: string;
  at?: number;
  reasoning: boolean;
  toolOutput: boolean;
}

type Pieces = AsyncIterable<string | Uint8Array>;

const FORMATS = Object.keys(EXPORT_FORMATS) as ExportFormat[];

export function define(command: Command): void {
  command
    .argument("<session>", SESSION_HELP)
    .addOption(choice("-f, --format <format>", "by default from --out's extension, else jsonl", FORMATS))
    .option("-o, --out <file>", "write to this file, not to stdout")
    .option("--at <seq>", "stop after this seq", wholeNumber)
    .option("--no-reasoning", "leave out the model's reasoning")
    .option("--no-tool-output", "leave out what tools returned")
    .addHelpText(
      "after",
      examples("export last --out session.html", "export last --format markdown --no-tool-output"),
    )
    .action((session: string, { format, out, at, reasoning, toolOutput }: Options) =>
      withStore(command, async (store) => {
        const onWarning = (message: string) => {
          warn(message);
          process.exitCode = 1;
        };
        const id = await store.resolve(session);
        const pieces = store.export(id, {
          format: format ?? formatOf(out),
          at,
          reasoning,
          toolOutput,
          onWarning,
        });
        if (out === undefined || out === "-") return print(process.stdout.isTTY ? harmless(pieces) : pieces);

        await save(pieces, out);
        note(`Wrote ${out}`);
      }),
    );
}

function formatOf(out = ""): ExportFormat {
  const extension = extname(out).toLowerCase();
  return FORMATS.find((format) => EXPORT_FORMATS[format].extensions.includes(extension)) ?? "jsonl";
}

/** A file gets a log's exact bytes. A terminal must not. */
async function* harmless(pieces: Pieces): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const piece of pieces) {
    yield escapeControls(typeof piece === "string" ? piece : decoder.decode(piece, { stream: true }));
  }
}

/** An export that fails leaves an earlier file as it was. */
export async function save(pieces: Pieces, out: string): Promise<void> {
  const existing = await fs.stat(out).catch(() => undefined);
  if (existing?.isDirectory())
    throw new TurnlogError("invalid_argument", `${out} is a folder. Give --out a file.`);
  if (existing && !existing.isFile()) return fs.writeFile(out, pieces);

  const path = existing ? await fs.realpath(out) : out;
  const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await fs.writeFile(temporary, pieces, { mode: 0o600 });
    await fs.rename(temporary, path);
  } catch (cause) {
    if (!hasCode(cause, "ENOENT", "EACCES")) throw cause;
    const reason = hasCode(cause, "ENOENT") ? "does not exist" : "is not writable";
    throw new TurnlogError("write_failed", `Cannot write ${out}: its folder ${reason}.`, { cause });
  } finally {
    await fs.rm(temporary, { force: true });
  }
}
