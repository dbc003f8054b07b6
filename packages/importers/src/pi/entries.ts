import { derivedId } from "@turnlog/events";
import { Dialogue } from "../dialogue.ts";
import { asCount, asRecord, asText, asTime } from "../fields.ts";
import type { Identity, Output, SourceRecord } from "../format.ts";
import { blocksIn, commandOutputOf, resultOf, tokensOf } from "./content.ts";
import { EntryTree } from "./entry-tree.ts";

/** Translates the entries of one pi file. */
export class Entries {
  readonly #dialogue: Dialogue;
  readonly #tree = new EntryTree();
  readonly #identity: Identity;
  /** How often each fingerprint has come at the time of the last entry. */
  readonly #repeats = new Map<string, number>();

  constructor(output: Output, identity: Identity) {
    this.#dialogue = new Dialogue(output);
    this.#identity = identity;
  }

  read(entry: SourceRecord): void {
    const dialogue = this.#dialogue;
    const message = asRecord(entry.message);
    const time = asTime(entry.timestamp) ?? asTime(message.timestamp) ?? dialogue.time;
    if (time !== dialogue.time) this.#repeats.clear();

    const { parent, time: forkedAt } = this.#identity;
    dialogue.time = time;
    dialogue.inherited = (parent && time !== undefined && time < forkedAt) || undefined;

    const branch = this.#tree.moveToParent(entry);
    if (branch) {
      dialogue.endTurn();
      dialogue.emit({ type: "context.set", data: branch });
    }

    const from = dialogue.lastSeq + 1;
    try {
      if (entry.type === "message") this.#readMessage(message);
      else this.#readNote(entry);
    } finally {
      this.#tree.add(entry, { from, to: dialogue.lastSeq }, message.excludeFromContext !== true);
    }
  }

  #readMessage(message: SourceRecord): void {
    const { role, content } = message;

    if (role === "user") this.#dialogue.prompt(this.#keyOf(role, content), blocksIn(content));
    else if (role === "assistant") this.#readReply(message);
    else if (role === "toolResult") this.#readResult(message);
    else if (role === "bashExecution") this.#readCommand(message);
    else if (role === "custom" || role === "hookMessage") this.#inject(content);
    else if (role === "branchSummary" || role === "compactionSummary") this.#inject(message.summary);
  }

  #readNote(entry: SourceRecord): void {
    const { type } = entry;
    const model = asText(entry.modelId);
    const title = asText(entry.name);

    if ((type === "session" || type === "model_change") && model) {
      this.#dialogue.emit({ type: "session.configured", data: { provider: asText(entry.provider), model } });
    } else if (type === "session_info" && title) {
      this.#dialogue.emit({ type: "title.set", data: { title, by: "source" } });
    } else if (type === "custom_message") {
      this.#inject(entry.content);
    } else if (type === "branch_summary") {
      this.#inject(entry.summary);
    } else if (type === "compaction") {
      this.#compact(entry);
    }
  }

  #readReply(message: SourceRecord): void {
    const dialogue = this.#dialogue;
    const model = asText(message.model);
    const stopReason = asText(message.stopReason);
    const key = this.#keyOf("assistant", message.content, model, message.timestamp);
    dialogue.reply(key, { blocks: blocksIn(message.content), model, stopReason });

    const tokens = tokensOf(message);
    if (tokens) {
      const data = { tokens, requestId: key, model, provider: asText(message.provider) };
      dialogue.emit({ type: "usage.reported", data }, key);
    }

    if (stopReason === "stop") dialogue.endTurn("completed");
    else if (stopReason === "aborted") dialogue.endTurn("cancelled");
    else if (stopReason === "error") dialogue.noteFailure(asText(message.errorMessage) ?? stopReason);
  }

  #readResult(message: SourceRecord): void {
    const result = resultOf(message);
    if (result.outcome === "denied") {
      const { callId } = result;
      this.#dialogue.emit({ type: "tool.decision", data: { callId, decision: "denied", by: "hook" } });
    }
    this.#dialogue.result(result);
  }

  /** The user typed it after `!`, or after `!!` to keep it from the model. No model asked, so it is no call. */
  #readCommand(message: SourceRecord): void {
    const dialogue = this.#dialogue;
    const isHidden = message.excludeFromContext === true;
    const key = this.#keyOf("command", message.command);
    const base = dialogue.lastSeq;

    dialogue.prompt(key, `${isHidden ? "!!" : "!"}${asText(message.command) ?? ""}`, "command");
    dialogue.inject(`${key}/output`, commandOutputOf(message));
    dialogue.endTurn(message.cancelled === true ? "cancelled" : "completed");
    if (isHidden) dialogue.emit({ type: "context.set", data: { reason: "prune", base } });
  }

  #inject(content: unknown): void {
    const blocks = blocksIn(content);
    if (blocks.length > 0) this.#dialogue.inject(this.#keyOf("injected", content), blocks);
  }

  #compact(entry: SourceRecord): void {
    const content = asText(entry.summary) ?? "";
    const items = [{ role: "user" as const, content }, ...this.#tree.keptBy(entry)];
    const data = { reason: "compaction" as const, items, tokensBefore: asCount(entry.tokensBefore) };
    this.#dialogue.emit({ type: "context.set", data }, this.#keyOf("compaction", content));
  }

  /** Time and content are what both a fork and a migration keep. Ids are short, and a migration assigns them. */
  #keyOf(...content: unknown[]): string {
    const fingerprint = derivedId("pi", this.#dialogue.time, ...content);
    const repeats = this.#repeats.get(fingerprint) ?? 0;
    this.#repeats.set(fingerprint, repeats + 1);
    return repeats === 0 ? fingerprint : `${fingerprint}-${repeats}`;
  }
}
