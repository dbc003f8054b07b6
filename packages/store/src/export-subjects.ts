import type { ExportSubject } from "@turnlog/export";
import { type Layout, LogReader } from "@turnlog/log";
import type { SessionSummary } from "@turnlog/query";

/** Opens the sessions `ids` one at a time. `known` has their rows, and those of all their subagents. */
export function exportSubjects(
  layout: Layout,
  ids: string[],
  known: SessionSummary[],
): Iterable<ExportSubject> {
  const titles = new Map(known.map(({ id, title }) => [id, title]));
  const subagents = new Map<string | null, string[]>();
  for (const { id, relation, parent_id } of known.toReversed()) {
    if (relation !== "subagent") continue;
    const siblings = subagents.get(parent_id) ?? [];
    siblings.push(id);
    subagents.set(parent_id, siblings);
  }

  function* open(sessions: Iterable<string>): Generator<ExportSubject> {
    for (const id of sessions) {
      using log = new LogReader(layout.session(id));
      yield { log, title: titles.get(id) ?? null, subagents: () => open(subagents.get(id) ?? []) };
    }
  }
  return open(new Set(ids));
}
