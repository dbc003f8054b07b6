import { cut } from "@turnlog/events";
import cliTruncate from "cli-truncate";
import stringWidth from "string-width";

export function widthOf(text: string): number {
  return stringWidth(text);
}

/** One line of text in at most `width` columns, with an ellipsis where it was cut. */
export function clip(text: string, width: number, side: "start" | "end" = "end"): string {
  if (text.length * 2 <= width || !Number.isFinite(width)) return text;
  return cliTruncate(side === "end" ? cut(text, width * 8) : text, width, { position: side });
}
