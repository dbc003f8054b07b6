import type { ToolCallRecord } from "@turnlog/store";
import type { ComponentChildren, JSX } from "preact";
import { duration, moment, outcomeBadge } from "../shell/figures.ts";
import { sessionAddress } from "../shell/router.ts";

const LONGEST_PREVIEW = 600;

/** Line breaks stay visible, since they separate commands. */
export function Preview({ text }: { text: string }): JSX.Element {
  const start = text.slice(0, LONGEST_PREVIEW).replaceAll("\n", " ↵ ");
  return <code class="call-preview">{text.length > LONGEST_PREVIEW ? `${start}…` : start}</code>;
}

export function callKey(call: ToolCallRecord): string {
  return `${call.session_id} ${call.seq} ${call.call_id}`;
}

/** A tool call, as a link into its turn. `children` say why it is listed. */
export function CallRow({
  call,
  children,
}: {
  call: ToolCallRecord;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <a class="listed call-row" href={sessionAddress(call.session_id, call.seq)}>
      <b class="one-line" title={call.name}>
        {call.name}
      </b>
      <div class="call-row-body">
        <Preview text={call.command ?? call.path ?? call.args} />
        {children ?? (call.error && <div class="muted one-line">{call.error}</div>)}
      </div>
      <span>
        <span class={outcomeBadge(call.outcome)}>{call.outcome.replace("_", " ")}</span>
      </span>
      <span class="listed-when wide-only">{call.duration_ms === null ? "" : duration(call.duration_ms)}</span>
      <span class="listed-when">{moment(call.time)}</span>
    </a>
  );
}
