import { TurnlogError } from "@turnlog/events";
import type { ExportOptions, ExportSubject, ExportWriter } from "./subject.ts";

interface FormatEntry {
  /** The file extensions that mean this format, the usual one first. */
  extensions: string[];
  load(): Promise<{ write: ExportWriter }>;
}

export const EXPORT_FORMATS = {
  jsonl: { extensions: [".jsonl"], load: () => import("./jsonl.ts") },
  markdown: { extensions: [".md", ".markdown"], load: () => import("./markdown.ts") },
  html: { extensions: [".html", ".htm"], load: () => import("./html.ts") },
} satisfies Record<string, FormatEntry>;

export type ExportFormat = keyof typeof EXPORT_FORMATS;

/** A session as a file, piece by piece. The caller keeps `subject.log` open until the last piece. */
export async function* exportSession(
  format: ExportFormat,
  subject: ExportSubject,
  options: ExportOptions = {},
): AsyncIterable<string | Uint8Array> {
  if (!Object.hasOwn(EXPORT_FORMATS, format)) {
    const known = Object.keys(EXPORT_FORMATS).join(", ");
    throw new TurnlogError("invalid_argument", `There is no export format "${format}". Use one of ${known}.`);
  }
  const entry: FormatEntry = EXPORT_FORMATS[format];
  const { write } = await entry.load();
  yield* write(subject, options);
}
