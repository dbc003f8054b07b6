import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { SQLite, sql } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export type Schema = { table: string; columns: string[] }[];

const colors = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: [tags.string, tags.number], color: "var(--warn)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { maxHeight: "45vh", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65" },
  ".cm-content": { minHeight: "132px", padding: "12px 0", caretColor: "var(--text)" },
  ".cm-gutters": { border: "none", padding: "0 6px", background: "none", color: "var(--muted)" },
  ".cm-tooltip": { border: "1px solid var(--line)", background: "var(--surface)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-soft)", color: "var(--text)" },
});

/** Left to type over a selection, Chromium carries its color on in an inline style, which the policy refuses. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

/** In a shadow root CodeMirror uses constructed style sheets, which the content security policy admits. */
export function createEditor(host: HTMLElement, schema: Schema, onRun: () => void): EditorView {
  const run = (): boolean => {
    onRun();
    return true;
  };
  const root = host.attachShadow({ mode: "open" });
  return new EditorView({
    root,
    parent: root,
    extensions: [
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      sql({
        dialect: SQLite,
        schema: Object.fromEntries(schema.map(({ table, columns }) => [table, columns])),
      }),
      autocompletion({ icons: false }),
      history(),
      lineNumbers(),
      syntaxHighlighting(colors),
      theme,
      typeOverSelection,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Query" }),
    ],
  });
}
