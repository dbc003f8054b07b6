import highlighter from "highlight.js/lib/common";

/** Markup in which all of `text` is escaped, or nothing for a language that is not known. */
export function highlight(text: string, language: string): string | undefined {
  return highlighter.getLanguage(language) && highlighter.highlight(text, { language }).value;
}
