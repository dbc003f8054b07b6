/** What a terminal obeys, or what reorders or breaks the text around it. Tabs and newlines are left out. */
const CONTROLS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches colour codes
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

/** Writes control characters as JSON does. JSON text stays valid, and keeps its meaning. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Text for people. Colour codes go; any other control is spelled out, so that it can neither act nor hide. */
export function printable(text: string): string {
  return escapeControls(text.toWellFormed().replace(COLOUR_CODES, "").replace(/\r+\n/g, "\n"));
}
