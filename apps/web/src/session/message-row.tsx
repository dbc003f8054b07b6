import type { Content, Message } from "@turnlog/store";
import type { JSX } from "preact";
import { outcomeBadge } from "../shell/figures.ts";
import { Blocks, blocksIn, Headline, previewOf } from "./content.tsx";
import { Fold } from "./fold.tsx";
import { Row } from "./row.tsx";

const SPEAKERS = { human: "User", command: "Command", agent: "Parent" };

interface Props {
  message: Message;
  marks?: string;
  isPartial?: boolean;
  isTarget?: boolean;
}

/** A message, of the transcript or of a context. What no person wrote or was meant to read is folded. */
export function MessageRow({ message, marks = "", isPartial, isTarget }: Props): JSX.Element {
  const { seq, content } = message;
  const folded = (name: string, kind: string, badge?: JSX.Element): JSX.Element => (
    <Row seq={seq} class={`row-tight ${marks}`}>
      <Fold
        class={kind}
        startsOpen={isTarget}
        summary={[<Headline key="" name={name} text={previewOf(content)} />, badge]}
      >
        {() => <Blocks content={content} isVerbatim />}
      </Fold>
    </Row>
  );

  if (message.role === "system") return folded("System prompt", "call");
  if (message.role === "tool") {
    return folded(
      `${message.name} result`,
      "quiet",
      <span class={outcomeBadge(message.outcome)}>{message.outcome}</span>,
    );
  }
  if (message.role === "assistant") {
    const speaks = hasWords(content);
    return (
      <Row
        seq={seq}
        class={`${speaks ? "row-agent" : "row-tight"} ${marks}`}
        speaker={speaks ? "Agent" : undefined}
        detail={message.model}
      >
        <Blocks content={content} />
        {isPartial && <span class="badge badge-warn">unfinished</span>}
      </Row>
    );
  }

  const speaker = message.summary ? "Summary" : message.origin !== "injected" && SPEAKERS[message.origin];
  if (!speaker) return folded("Injected", "quiet");
  return (
    <Row seq={seq} class={`row-user ${marks}`} speaker={speaker}>
      <div class="bubble">
        <Blocks content={content} isVerbatim={message.origin === "command"} />
      </div>
    </Row>
  );
}

function hasWords(content: Content): boolean {
  return blocksIn(content).some((block) => block.type === "text" && block.text.trim() !== "");
}
