import { type EventOf, isPrompt, type SessionEvent, textOf } from "@turnlog/events";
import { addCounted, addText, type Indexing } from "./fold.ts";

export function indexMessages(indexing: Indexing, event: SessionEvent): void {
  const key = event.key ?? null;

  if (event.type === "user.message") {
    const text = textOf(event.data.content);
    addCounted(indexing, "message_rows", event, key, {
      role: "user",
      origin: event.data.origin ?? "human",
      text,
    });
    addText(indexing, event, key, isPrompt(event) ? "prompt" : "injected", text);
    if (isPrompt(event)) indexing.fold.replyRows.clear();
  } else if (event.type === "assistant.message") {
    indexReplyPart(indexing, event);
  } else if (event.type === "context.set") {
    const text = summaryOf(event);
    if (text) addCounted(indexing, "message_rows", event, key, { role: "user", origin: "injected", text });
    addText(indexing, event, key, "summary", text);
  }
}

export function summaryOf({ data }: EventOf<"context.set">): string {
  return (data.items ?? []).flatMap((item) => ("content" in item ? [textOf(item.content)] : [])).join("\n");
}

/** The parts of a reply make one row. A reply that says nothing, and only calls tools, makes none. */
function indexReplyPart(indexing: Indexing, event: EventOf<"assistant.message">): void {
  const { content, requestId } = event.data;
  const { fold, rows } = indexing;
  const text = textOf(content);
  if (text === "") return;
  addText(indexing, event, event.key ?? null, "reply", text);

  const earlier = requestId === undefined ? undefined : fold.replyRows.get(requestId);
  if (earlier !== undefined) {
    rows
      .statement("update message_rows set text = text || ?, changed_seq = ? where id = ?")
      .run(`\n${text}`, event.seq, earlier);
    return;
  }
  const row = addCounted(indexing, "message_rows", event, event.key ?? null, { role: "assistant", text });
  if (requestId !== undefined) fold.replyRows.set(requestId, row);
}
