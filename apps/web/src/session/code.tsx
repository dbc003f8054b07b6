import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useModule } from "./use-module.ts";

const loadHighlighter = () => import("./highlight.ts");
const LONGEST_HIGHLIGHTED = 20_000;

export function Code({ text, language }: { text: string; language?: string }): JSX.Element {
  const isWanted = Boolean(language) && text.length <= LONGEST_HIGHLIGHTED;
  const module = useModule(loadHighlighter, isWanted);
  const markup = useMemo(
    () => (isWanted && language ? module?.highlight(text, language) : undefined),
    [module, text, language],
  );
  return (
    <pre class="code">
      {markup ? <code key="marked" dangerouslySetInnerHTML={{ __html: markup }} /> : <code>{text}</code>}
    </pre>
  );
}
