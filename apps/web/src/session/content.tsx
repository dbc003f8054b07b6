import type { Block, Content } from "@turnlog/store";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Arguments } from "./arguments.tsx";
import { Code } from "./code.tsx";
import { Fold } from "./fold.tsx";
import { useModule } from "./use-module.ts";

export const loadMarkdown = () => import("./markdown.tsx");

const PREVIEW_LENGTH = 200;

export function blocksIn(content: Content): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function previewOf(content: Content): string {
  const text = blocksIn(content).find((block) => block.type === "text")?.text ?? "";
  return text.slice(0, PREVIEW_LENGTH);
}

export function Prose({ text }: { text: string }): JSX.Element {
  const module = useModule(loadMarkdown);
  const nodes = useMemo(() => module?.renderMarkdown(text) ?? text, [module, text]);
  return <div class="prose">{nodes}</div>;
}

/** `isVerbatim` is for what a program wrote, where Markdown would mangle it. */
export function Blocks({ content, isVerbatim }: { content: Content; isVerbatim?: boolean }): JSX.Element {
  return <>{blocksIn(content).map((block) => blockView(block, isVerbatim))}</>;
}

function blockView(block: Block, isVerbatim?: boolean): JSX.Element | null {
  switch (block.type) {
    case "text":
      if (block.text.trim() === "") return null;
      return isVerbatim ? <Code text={block.text} /> : <Prose text={block.text} />;
    case "reasoning":
      if (block.text.trim() === "") return <p class="aside">Reasoning, which the log does not show</p>;
      return (
        <Fold
          class="quiet"
          summary={<Headline name="Reasoning" text={previewOf(block.text).replaceAll("**", "")} />}
        >
          {() => <Prose text={block.text} />}
        </Fold>
      );
    case "tool_use":
      return (
        <Fold
          class="call"
          summary={<Headline name={block.name} text={previewOf(JSON.stringify(block.args) ?? "")} />}
        >
          {() => <Arguments args={block.args} />}
        </Fold>
      );
    case "file":
      if (block.data && block.mediaType.startsWith("image/")) {
        return <img src={`data:${block.mediaType};base64,${block.data}`} alt={block.name ?? "Attachment"} />;
      }
      return <p class="aside">{`File, not shown: ${block.name ?? block.url ?? ""} ${block.mediaType}`}</p>;
    case "opaque":
      return <p class="aside">Data that only {block.provider} can read</p>;
  }
}

export function Headline({ name, text }: { name: string; text: string }): JSX.Element {
  return (
    <>
      <b>{name}</b>
      <span class="headline">{text}</span>
    </>
  );
}
