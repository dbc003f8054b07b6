import { printable } from "@turnlog/export";
import wrapAnsi from "wrap-ansi";
import { terminalWidth } from "./output.ts";

/** Wrapping costs much more than printing, so a line past this length is left to the terminal. */
const LONGEST_WRAPPED = 20_000;

/** Untrusted text as lines that fit the terminal after `indent` columns. */
export function wrap(text: string, indent: number): string[] {
  return printable(text)
    .trimEnd()
    .split("\n")
    .flatMap((line) => wrapPainted(line, indent));
}

/** Wraps one line that is already safe, and may have colours of our own. */
export function wrapPainted(tabbed: string, indent: number): string[] {
  const width = terminalWidth() - indent;
  if (!Number.isFinite(width)) return [tabbed];

  const line = tabbed.replaceAll("\t", "    ");
  if (line.length * 2 <= width || line.length > LONGEST_WRAPPED) return [line];
  const rows = wrapAnsi(line, width, { hard: true, trim: false }).split("\n");
  return rows.map((row, at) => (at > 0 ? row.replace(/^ /, "") : row).trimEnd());
}
