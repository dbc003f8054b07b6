import type { Timeline, TranscriptItem } from "@turnlog/server";
import type { JSX } from "preact";
import { useContext, useMemo, useRef } from "preact/hooks";
import { get } from "../shell/api.ts";
import { moment } from "../shell/figures.ts";
import { sessionAddress } from "../shell/router.ts";
import { CallRow } from "./call-row.tsx";
import { loadMarkdown, Prose } from "./content.tsx";
import { ContextChange } from "./context-change.tsx";
import { Fold } from "./fold.tsx";
import { MessageRow } from "./message-row.tsx";
import { type Jump, PagedList, scrollToEnd } from "./paged-list.tsx";
import { apiPath, Row, SessionId } from "./row.tsx";
import { preload } from "./use-module.ts";

const EVENTS_PER_PAGE = 80;

interface Props {
  /** Unknown at first: the first screen does not wait for it. */
  head?: number;
  /** Nothing after this seq is shown. */
  at?: number;
  /** The event to go to. Each new object is followed once. */
  target: { seq?: number };
  version: number;
  related: Timeline["children"];
  onShown(): void;
  onRead(seq: number): void;
}

export function Transcript({ head, at, target, version, related, onShown, onRead }: Props): JSX.Element {
  const id = useContext(SessionId);
  const followed = useRef<Props["target"]>();
  const jump = useMemo((): Jump => {
    const isBackFromThePast = followed.current === target;
    followed.current = target;
    if (at !== undefined) return { page: pageOf(at), scroll: scrollToEnd };
    if (isBackFromThePast) return { page: pageOf(head ?? 0), scroll: scrollToEnd };
    return { page: pageOf(target.seq ?? 0), scroll: (box) => scrollToEvent(box, target.seq ?? 0) };
  }, [at, target]);

  async function load(page: number): Promise<TranscriptItem[]> {
    const from = page * EVENTS_PER_PAGE;
    const items = get<TranscriptItem[]>(apiPath(id, "/transcript"), { from, to: from + EVENTS_PER_PAGE - 1 });
    // With Markdown at hand, a row has its final height from the start.
    return (await Promise.all([items, preload(loadMarkdown)]))[0];
  }

  function onScroll(box: HTMLElement): void {
    const { top } = box.getBoundingClientRect();
    const row = rowsIn(box).find((each) => each.getBoundingClientRect().bottom > top + 40);
    if (row) onRead(Number(row.dataset.seq));
  }

  const last = Math.min(at ?? Number.POSITIVE_INFINITY, head ?? at ?? target.seq ?? 0);
  return (
    <PagedList
      label="Transcript"
      pageCount={pageOf(last) + 1}
      {...{ load, jump, version, onShown, onScroll }}
    >
      {(items) =>
        items
          .filter((item) => at === undefined || item.seq <= at)
          .map((item) => (
            <Item
              key={`${item.seq} ${item.kind} ${"callId" in item && item.callId}`}
              {...{ item, related }}
              at={at ?? Number.POSITIVE_INFINITY}
              isTarget={seqsOf(item).includes(target.seq ?? -1)}
            />
          ))
      }
    </PagedList>
  );
}

function pageOf(seq: number): number {
  return Math.floor(seq / EVENTS_PER_PAGE);
}

function seqsOf(item: TranscriptItem): (number | undefined)[] {
  return item.kind === "call" ? [item.seq, item.decision?.seq, item.result?.seq] : [item.seq];
}

function rowsIn(box: HTMLElement): HTMLElement[] {
  return [...box.querySelectorAll<HTMLElement>("[data-seq]")];
}

/** An event with no row of its own, such as a usage report, is found by the row before it. */
function scrollToEvent(box: HTMLElement, seq: number): void {
  const row =
    box.querySelector(".is-target") ?? rowsIn(box).findLast((each) => Number(each.dataset.seq) <= seq);
  box.scrollTop = row
    ? box.scrollTop + row.getBoundingClientRect().top - box.getBoundingClientRect().top - 12
    : 0;
}

function Item(props: {
  item: TranscriptItem;
  at: number;
  isTarget: boolean;
  related: Timeline["children"];
}): JSX.Element | null {
  const { item, at, isTarget } = props;
  const { seq } = item;
  const marks = `${isTarget ? "is-target" : ""} ${item.rewound ? "is-rewound" : ""}`;

  switch (item.kind) {
    case "turn":
      return (
        <header class={`turn ${marks}`} data-seq={seq}>
          <h2>Turn {item.turn}</h2>
          {item.inherited && <span class="badge">from the parent</span>}
          {item.rewound && <span class="badge badge-warn">rewound</span>}
          <time>{item.time > 0 && moment(item.time)}</time>
        </header>
      );
    case "user":
      return <MessageRow message={{ ...item, role: "user" }} {...{ marks, isTarget }} />;
    case "assistant":
      return <MessageRow message={{ ...item, role: "assistant" }} isPartial={item.partial} marks={marks} />;
    case "result":
      return (
        <MessageRow message={{ ...item, role: "tool", name: item.name ?? "Tool" }} {...{ marks, isTarget }} />
      );
    case "call":
      return <CallRow call={item} related={props.related} {...{ at, marks, isTarget }} />;
  }

  if (!item.note) return null;
  const { text, body, isAlarm } = item.note;
  return (
    <Row seq={seq} class={`row-marker ${marks}`}>
      {item.kind === "context" ? (
        <Fold
          class="marker marker-context"
          startsOpen={isTarget}
          summary={
            <>
              <span class="headline">{text}</span>Before and after
            </>
          }
        >
          {() => <ContextChange seq={seq} />}
        </Fold>
      ) : (
        <div class={`marker ${isAlarm ? "alarm" : ""}`}>
          {"session" in item ? <a href={sessionAddress(item.session)}>{text} →</a> : text}
        </div>
      )}
      {body && item.kind !== "context" && (
        <Fold class="quiet" summary="What the model was given">
          {() => <Prose text={body} />}
        </Fold>
      )}
    </Row>
  );
}
