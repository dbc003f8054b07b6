import { type SessionEvent, storedType } from "@turnlog/events";
import { addCounted, type Indexing } from "./fold.ts";

/** The row that every event has, and those for events beside the conversation. */
export function indexNotes(indexing: Indexing, event: SessionEvent): void {
  const { rows, session, fold } = indexing;
  const key = event.key ?? null;

  rows.insert("event_rows", {
    session,
    seq: event.seq,
    turn: fold.turns.turn || null,
    time_ms: event.time,
    type: storedType(event),
    line: event.line ?? null,
    inherited: event.inherited ? 1 : 0,
    data: /^(x\.|checkpoint\.)/.test(event.type) ? JSON.stringify(event.data) : null,
  });

  if (event.type === "context.set") {
    const { data } = event;
    addCounted(indexing, "context_rows", event, key, {
      reason: data.reason,
      trigger: data.trigger ?? null,
      tokens_before: data.tokensBefore ?? null,
      tokens_after: data.tokensAfter ?? null,
      removed_messages: data.removedMessages ?? null,
      kept_messages: data.keptMessages ?? null,
    });
  } else if (event.type === "reference.added") {
    addCounted(indexing, "reference_rows", event, key, {
      target_id: event.data.session,
      target_seq: event.data.seq,
    });
  } else if (event.type === "subagent.linked") {
    rows.insert("link_rows", { session, call_id: event.data.callId, child_id: event.data.session });
  } else if (event.type === "title.set" && event.data.about !== undefined) {
    rows.insert("summary_rows", { session, about: event.data.about, title: event.data.title });
  }
}
