import { isConversation, isPrompt, type SessionEvent, textOf } from "@turnlog/events";
import { advanceTurn } from "@turnlog/messages";
import { addCounted, type Indexing, setKey } from "./fold.ts";

export function indexTurns(indexing: Indexing, event: SessionEvent): void {
  const { fold, rows } = indexing;

  if (advanceTurn(fold.turns, event)) {
    saveTurnEnd(indexing);
    const row = addCounted(indexing, "turn_rows", event, null, { ended_ms: event.time });
    fold.turn = { row, hasKey: false, hasPrompt: false, hasModel: false, endedAt: event.time, isOver: false };
  }

  const { turn } = fold;
  if (!turn || turn.isOver || !isConversation(event)) return;
  turn.endedAt = Math.max(turn.endedAt, event.time);

  if (!turn.hasKey && event.key !== undefined && (event.type === "turn.started" || isPrompt(event))) {
    setKey(indexing, "turn_rows", turn.row, event.key);
    turn.hasKey = true;
  }
  if (!turn.hasPrompt && isPrompt(event)) {
    rows.update("turn_rows", turn.row, { prompt: textOf(event.data.content) });
    turn.hasPrompt = true;
  }
  if (event.type === "turn.ended") {
    rows.update("turn_rows", turn.row, {
      outcome: event.data.outcome ?? "completed",
      ended_ms: turn.endedAt,
    });
    turn.isOver = true;
  }
}

/** An open turn lasts to its last event. That is written once a batch, not once an event. */
export function saveTurnEnd({ fold: { turn }, rows }: Indexing): void {
  if (turn && !turn.isOver) rows.update("turn_rows", turn.row, { ended_ms: turn.endedAt });
}
