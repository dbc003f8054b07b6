import { isConversation, type NewEvent, type SessionEvent } from "@turnlog/events";
import type { LogReader } from "@turnlog/log";
import { advanceTurn, beforeTurn, type ContextPlan, planContext, readConfiguration } from "@turnlog/messages";
import { type OutlineTurn, readOutline } from "@turnlog/outline";

/** What a fork starts with: the parent's context at `cut`, and no more, with every key kept. */
export function* forkEvents(log: LogReader, cut: number): Generator<NewEvent> {
  const configuration = readConfiguration(log, cut);
  const isConfigured = Object.keys(configuration).length > 0;
  if (isConfigured) yield { type: "session.configured", data: configuration, inherited: true };

  const outline = readOutline(log);
  const turns = beforeTurn();
  let time: number | undefined;
  let head = isConfigured ? 1 : 0;
  for (const event of contextEvents(log, planContext(log, cut), outline)) {
    advanceTurn(turns, event);
    time = event.time;
    const { seq, hash, blobs, line, idempotencyKey, ...fact } = event;
    // A summary builds on whatever the fork holds by then.
    yield fact.type === "context.set"
      ? { ...fact, data: { ...fact.data, base: head }, inherited: true }
      : { ...fact, inherited: true };
    head++;
  }

  // The fork starts idle, whatever its parent was in the middle of.
  if (turns.phase !== "explicit") return;
  const isCutShort = outline.some(({ seq, lastSeq }) => seq <= cut && cut < lastSeq);
  yield {
    type: "turn.ended",
    data: { outcome: isCutShort ? "cancelled" : "completed", reason: "forked" },
    time,
    inherited: true,
  };
}

function* contextEvents(log: LogReader, plan: ContextPlan, outline: OutlineTurn[]): Generator<SessionEvent> {
  const copiedTurns = new Set<number>();

  for (const part of plan.parts) {
    for (const event of "role" in part ? literal(log, part) : range(log, part, outline, copiedTurns)) {
      const content = plan.shortened.get(event.seq);
      const isShortened = event.type === "tool.result" && content !== undefined;
      yield isShortened ? { ...event, data: { ...event.data, content } } : event;
    }
  }
}

/** A range that begins inside a turn brings that turn's marker along, or the fork would count a new turn. */
function* range(
  log: LogReader,
  { from, to }: { from: number; to: number },
  outline: OutlineTurn[],
  copiedTurns: Set<number>,
): Generator<SessionEvent> {
  const entered = outline.find(({ seq, lastSeq }) => seq < from && from <= lastSeq);
  const markers = entered && !copiedTurns.has(entered.seq) ? [...log.events(entered.seq, entered.seq)] : [];

  for (const events of [markers.filter(({ type }) => type === "turn.started"), log.events(from, to)]) {
    for (const event of events) {
      if (event.type === "turn.started") copiedTurns.add(event.seq);
      if (event.type === "assistant.chunk" || event.type === "turn.paused") continue;
      if (isConversation(event) || event.type === "reference.added" || event.type === "subagent.linked")
        yield event;
    }
  }
}

/** The `context.set` that spelled a message out, with that message alone. */
function* literal(
  log: LogReader,
  { seq, role, content }: Extract<ContextPlan["parts"][number], { role: string }>,
): Generator<SessionEvent> {
  for (const event of log.events(seq, seq)) {
    if (event.type !== "context.set") continue;
    yield { ...event, data: { ...event.data, items: [{ role, content }], shortened: undefined } };
  }
}
