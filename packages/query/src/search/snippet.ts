import { cut } from "@turnlog/events";

const BEFORE = 60;
const LENGTH = 200;

export interface Snippet {
  snippet: string;
  /** Where the query's words are in `snippet`: start and end, in UTF-16 units. */
  highlights: [number, number][];
}

/** One line of `text` around the first match. */
export function snippetOf(text: string, phrases: string[][]): Snippet {
  const anyPhrase = phrases.map((words) => words.join("[^\\p{L}\\p{N}]{0,40}")).join("|");
  const wholeWords = new RegExp(`(?<![a-z])(?:${anyPhrase})(?![a-z])`, "giu");
  const pattern = text.search(wholeWords) >= 0 ? wholeWords : new RegExp(anyPhrase, "giu");

  const start = cut(text, Math.max(0, text.search(pattern) - BEFORE)).length;
  const window = cut(text.slice(start, start + LENGTH + 1), LENGTH);
  const line = window.replace(/[\s\0]+/g, " ").trim();
  const snippet = `${start > 0 ? "…" : ""}${line}${start + window.length < text.length ? "…" : ""}`;

  const matches = [...snippet.matchAll(pattern)];
  return { snippet, highlights: matches.map((match) => [match.index, match.index + match[0].length]) };
}
