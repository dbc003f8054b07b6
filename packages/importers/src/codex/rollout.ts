import { type Block, isRecord } from "@turnlog/events";
import { asCount, asList, asRecord, asText, asTime } from "../fields.ts";
import type { Identity, Output, SourceRecord } from "../format.ts";
import { blocksFrom, compactedContext, reasoningOf } from "./content.ts";
import { CopiedHistory } from "./copied-history.ts";
import { isSubagent } from "./identity.ts";
import { Prompts } from "./prompts.ts";
import { Timeline } from "./timeline.ts";
import { Tools } from "./tools.ts";
import { Usage } from "./usage.ts";

/**
 * Translates one file. A rollout tells most things twice: the conversation comes from the model's layer
 * (`response_item`), and only what that lacks from the interface's (`event_msg`).
 */
export class Rollout {
  readonly #identity: Identity;
  readonly #copied: CopiedHistory;
  readonly #timeline: Timeline;
  readonly #prompts: Prompts;
  readonly #tools: Tools;
  readonly #usage: Usage;
  #isSubagent = false;
  #hasMeta = false;
  /** Whether the next message from another agent starts a turn. */
  #isTriggered = false;

  constructor(output: Output, identity: Identity) {
    this.#identity = identity;
    this.#copied = new CopiedHistory(identity.sourceId);
    this.#timeline = new Timeline(output, identity);
    this.#prompts = new Prompts(this.#timeline);
    this.#tools = new Tools(this.#timeline);
    this.#usage = new Usage(this.#timeline);
  }

  read(record: SourceRecord): void {
    const { type, payload } = record;
    const inherited = this.#copied.includes(record) || undefined;
    if (this.#timeline.now.inherited && !inherited) {
      this.#settle();
      this.#timeline.leaveTurn();
    }
    this.#timeline.now = { time: asTime(record.timestamp), inherited };
    this.#prompts.prompter = this.#isSubagent && !inherited ? "agent" : "human";

    if (!isRecord(payload)) this.#readItem(record, false);
    else if (type === "response_item") this.#readItem(payload, true);
    else if (type === "event_msg") this.#readEvent(payload);
    else if (type === "session_meta") this.#readMeta(payload);
    else if (type === "turn_context") this.#readContext(payload);
    else if (type === "token_usage_record") this.#usage.readRecord(payload);
    else if (type === "compacted") this.#compact(payload);
    else if (type === "inter_agent_communication_metadata") this.#isTriggered = payload.trigger_turn === true;
  }

  #readMeta(meta: SourceRecord): void {
    this.#timeline.keys.noteMeta(meta);
    if (this.#hasMeta || meta.id !== this.#identity.sourceId) return;
    this.#hasMeta = true;
    this.#isSubagent = isSubagent(meta);
    this.#usage.provider = asText(meta.model_provider) ?? "openai";
    this.#usage.awaitsOwnReply = isRecord(meta.history_base);

    const system = asText(asRecord(meta.base_instructions).text);
    this.#timeline.emit({ type: "session.configured", data: { provider: this.#usage.provider, system } });
  }

  #readContext(context: SourceRecord): void {
    const model = asText(context.model);
    this.#timeline.closeReply();
    if (!model || model === this.#usage.model) return;
    this.#usage.model = model;
    this.#timeline.emit({ type: "session.configured", data: { model } });
  }

  #readItem(item: SourceRecord, hasInterface: boolean): void {
    const type = asText(item.type) ?? "";

    if (type === "message" && item.role !== "assistant") {
      this.#prompts.readInput(item.role, blocksFrom(item.content), hasInterface);
    } else if (type === "agent_message") {
      this.#prompts.readFromAgent(blocksFrom(item.content), this.#isTriggered);
      this.#isTriggered = false;
    } else if (type === "message" || type === "reasoning") {
      this.#noteReply();
      this.#say(type === "message" ? blocksFrom(item.content) : reasoningOf(item));
    } else if (type.endsWith("_call")) {
      this.#noteReply();
      this.#tools.readCall(item);
    } else if (type.endsWith("_output")) {
      this.#tools.readOutput(item);
    }
  }

  #readEvent(event: SourceRecord): void {
    const type = asText(event.type) ?? "";

    if (type === "token_count") {
      this.#usage.readCounter(event.info);
    } else if (type === "user_message") {
      const images = asList(event.images).map((url) => ({ image_url: url }));
      this.#readTyped(blocksFrom([asText(event.message) ?? "", ...images]), type, event.kind);
    } else if (type === "item_completed") {
      const item = asRecord(event.item);
      if (item.type === "UserMessage") this.#readTyped(blocksFrom(item.content), item.type);
      else this.#tools.readEnd(item.id, item);
    } else if (type === "task_started" || type === "turn_started") {
      this.#tools.stopWaiting();
      this.#timeline.keys.noteTurn(event.turn_id);
      this.#timeline.announceTurn();
    } else if (type === "task_complete" || type === "turn_complete") {
      this.#settle();
      this.#timeline.endTurn(event.error ? "failed" : "completed", asText(asRecord(event.error).message));
    } else if (type === "turn_aborted") {
      this.#settle();
      this.#timeline.endTurn("cancelled", asText(event.reason));
    } else if (type === "thread_rolled_back") {
      this.#settle();
      this.#timeline.rollBack(asCount(event.num_turns) ?? 0);
    } else if (type === "thread_name_updated") {
      this.#setTitle(asText(event.thread_name));
    } else if (type === "collab_agent_spawn_end" || type === "sub_agent_activity") {
      this.#tools.link(event.call_id ?? event.event_id, event.new_thread_id ?? event.agent_thread_id);
    } else if (type.endsWith("_end")) {
      this.#tools.readEnd(event.call_id, event);
    }
  }

  /** Early releases also announce injected text as a user message, with a `kind` that says so. */
  #readTyped(blocks: Block[], layer: "user_message" | "UserMessage", kind?: unknown): void {
    if (kind === "environment_context" || kind === "user_instructions") return;
    if (!this.#timeline.isInAnnouncedTurn) this.#tools.stopWaiting();
    this.#prompts.readTyped(blocks, layer);
  }

  #say(content: Block[]): void {
    const data = { content, requestId: this.#timeline.requestOfItem(), model: this.#usage.model };
    if (content.length === 0) return;
    this.#timeline.emit({ type: "assistant.message", data }, this.#timeline.keys.of("reply", content));
  }

  #compact(payload: SourceRecord): void {
    const items = compactedContext(payload);
    this.#settle();
    this.#timeline.closeReply();
    this.#timeline.emit(
      { type: "context.set", data: { reason: "compaction", items } },
      this.#timeline.keys.of("compaction"),
    );
  }

  #setTitle(title: string | undefined): void {
    if (!title || this.#timeline.now.inherited) return;
    this.#timeline.emit({ type: "title.set", data: { title, by: "source" } });
  }

  #noteReply(): void {
    this.#usage.awaitsOwnReply = false;
    this.#prompts.settle();
  }

  /** Writes what was held back for a record that can no longer come. */
  #settle(): void {
    this.#prompts.settle();
    this.#tools.stopWaiting();
  }
}
