import type { SearchHit } from "@turnlog/store";
import type { JSX } from "preact";
import { moment } from "../shell/figures.ts";
import { sessionAddress, useRoute } from "../shell/router.ts";
import { Choice, Page, TextField } from "./controls.tsx";
import { Filters, Nothing } from "./filters.tsx";
import { PagedList } from "./paged-list.tsx";
import { SessionTree } from "./session-tree.tsx";

const TEXT_KINDS: SearchHit["kind"][] = ["prompt", "reply", "call", "result", "summary", "injected"];

export function SessionsPage(): JSX.Element {
  const { q, kind } = useRoute().query;
  return (
    <Page title="Sessions">
      <Filters own={["q", "kind"]}>
        <TextField name="q" label="Search prompts, replies and tool calls" isMain />
        {q && <Choice name="kind" label="Kind of text" all="All text" options={TEXT_KINDS} />}
      </Filters>
      {q?.trim() ? (
        <PagedList<SearchHit>
          path="/search"
          parameters={{ q, kind }}
          empty={
            <Nothing
              title="Nothing matches"
              hint="Search finds whole words. Try fewer words or fewer filters."
            />
          }
        >
          {(hits) => hits.map((hit) => <Hit key={`${hit.session_id} ${hit.seq} ${hit.kind}`} hit={hit} />)}
        </PagedList>
      ) : (
        <SessionTree />
      )}
    </Page>
  );
}

function Hit({ hit }: { hit: SearchHit }): JSX.Element {
  const { snippet, highlights } = hit;
  const marked = highlights.flatMap(([start, end], at) => [
    snippet.slice(highlights[at - 1]?.[1] ?? 0, start),
    <mark key={start}>{snippet.slice(start, end)}</mark>,
  ]);
  return (
    <a class="listed" href={sessionAddress(hit.session_id, hit.seq)}>
      <div class="listed-head">
        <span class="badge">{hit.kind}</span>
        <b class="one-line">{hit.title ?? "Untitled"}</b>
        <span class="listed-when">
          {hit.turn !== null && `Turn ${hit.turn} · `}
          {moment(hit.time)}
        </span>
      </div>
      <p>
        {marked}
        {snippet.slice(highlights.at(-1)?.[1] ?? 0)}
      </p>
    </a>
  );
}
