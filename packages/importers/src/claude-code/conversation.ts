import type { Block, Fact, Origin, TurnOutcome } from "@turnlog/events";
import { asRecord, asText, asTime } from "../fields.ts";
import { type Output, type SourceRecord, sessionIdOf } from "../format.ts";
import { blockOf, contentOf, partsOf } from "./content.ts";
import { SOURCE, subagentSourceId } from "./identity.ts";
import { RecordTree } from "./record-tree.ts";
import { resultFacts } from "./tool-results.ts";
import { usageOf } from "./usage.ts";
import { classify } from "./user-text.ts";

/** A call id of this length is the provider's own, and unique everywhere. */
const UNIQUE_ID_LENGTH = 16;

interface Turn {
  inherited: true | undefined;
  /** The time of its last work. The wait for the next prompt is no part of it. */
  activeAt: number | undefined;
  failed: boolean;
}

/** Translates the records of one agent, the main one or a subagent, into the events of one log. */
export class Conversation {
  readonly #output: Output;
  readonly #prompter: "human" | "agent";
  readonly #tree = new RecordTree();
  /** For each reply, the most output tokens reported so far, or -1. */
  readonly #replies = new Map<string, number>();
  /** The calls that await a result, each with the prompt that it gives a subagent, until one is linked. */
  readonly #openCalls = new Map<string, string | undefined>();
  readonly #links = new Set<string>();
  readonly #titles = new Map<string, string>();
  #turn: Turn | undefined;

  /** Of the record being read. */
  #key = "";
  #time: number | undefined;
  #inherited: true | undefined;
  #isAside = true;

  constructor(output: Output, prompter: "human" | "agent") {
    this.#output = output;
    this.#prompter = prompter;
  }

  read(record: SourceRecord, line: number, isCopy: boolean): void {
    this.#key = asText(record.uuid) ?? `${this.#output.id}:${line}`;
    this.#time = asTime(record.timestamp);
    this.#inherited = isCopy || undefined;
    this.#isAside = record.type !== "progress";

    if (this.#tree.has(record.uuid)) {
      if (record.type === "assistant") this.#reportUsage(record);
      return;
    }
    const seqBefore = this.#tree.lastSeq;
    this.#translate(record);
    this.#tree.add(record, seqBefore, this.#isAside);
  }

  callThatPrompted(prompt: string): string | undefined {
    return [...this.#openCalls].find(([, given]) => given === prompt)?.[0];
  }

  link(callId: string, session: string): void {
    const link = `${callId} ${session}`;
    if (this.#links.has(link)) return;
    this.#links.add(link);
    if (this.#openCalls.has(callId)) this.#openCalls.set(callId, undefined);
    this.#emit({ type: "subagent.linked", data: { callId, session } });
  }

  #translate(record: SourceRecord): void {
    const { type, subtype } = record;
    const attachment = asRecord(record.attachment);

    if (type === "assistant") this.#readReply(record);
    else if (type === "user") this.#readUser(record);
    else if (type === "progress")
      this.#linkAgent(record.parentToolUseID, asRecord(record.data).agentId, record);
    else if (type === "custom-title") this.#setTitle(record.customTitle, "source");
    else if (type === "ai-title") this.#setTitle(record.aiTitle, "model");
    else if (type === "summary") this.#setTitle(record.summary, "model", asText(record.leafUuid));
    else if (subtype === "compact_boundary") this.#tree.noteBoundary(record);
    else if (subtype === "turn_duration") this.#endTurn(this.#time);
    else if (subtype === "local_command") this.#readText(partsOf(record.content).map(blockOf), record);
    else if (attachment.type === "queued_command") {
      this.#readText(partsOf(attachment.prompt).map(blockOf), record, attachment);
    }
  }

  #readUser(record: SourceRecord): void {
    const { content } = asRecord(record.message);
    if (record.isCompactSummary === true) {
      this.#isAside = false;
      this.#emit({ type: "context.set", data: this.#tree.compact(contentOf(content)) }, this.#key);
      return;
    }

    const parts = partsOf(content);
    const results = parts.map(asRecord).filter((part) => part.type === "tool_result");
    for (const result of results) this.#readResult(result, record);

    const blocks = parts.filter((part) => asRecord(part).type !== "tool_result").map(blockOf);
    this.#readText(blocks, record, results.length > 0 ? { isMeta: true } : record);
  }

  #readResult(block: SourceRecord, record: SourceRecord): void {
    const [oldestOpen] = this.#openCalls.keys();
    const callId = asText(block.tool_use_id) ?? oldestOpen ?? this.#key;
    this.#openCalls.delete(callId);
    this.#isAside = false;

    this.#linkAgent(callId, asRecord(record.toolUseResult).agentId, record);
    for (const fact of resultFacts(callId, block, record)) this.#emit(fact);
    this.#noteWork();
  }

  #readText(blocks: Block[], record: SourceRecord, flags = record): void {
    if (blocks.length === 0) return;
    const { kind, content, context } = classify(blocks, flags, this.#prompter === "agent");

    if (kind === "injected" || kind === "interrupt") {
      this.#emit({ type: "user.message", data: { content, origin: "injected" } }, this.#key);
      if (kind === "interrupt") this.#endTurn(this.#time, "cancelled");
      else if (flags.isMeta !== true) this.#noteWork();
      return;
    }

    const origin = kind === "command" ? kind : this.#prompter;
    this.#endTurn(this.#turn?.activeAt);
    this.#beginStep(record, origin);
    this.#turn = { inherited: this.#inherited, activeAt: this.#time, failed: false };

    this.#emit({ type: "turn.started", data: {} }, `${this.#key}/turn`);
    if (context) {
      this.#emit(
        { type: "user.message", data: { content: context, origin: "injected" } },
        `${this.#key}/context`,
      );
    }
    this.#emit({ type: "user.message", data: { content, origin } }, this.#key);
  }

  #readReply(record: SourceRecord): void {
    const message = asRecord(record.message);
    const requestId = this.#requestIdOf(record);
    this.#isAside = false;
    if (!this.#replies.has(requestId)) {
      this.#replies.set(requestId, -1);
      this.#beginStep(record, "reply");
    }

    const parts = partsOf(message.content);
    const content = parts.filter((part) => !isCall(part)).map(blockOf);
    if (content.length > 0) {
      const local = isLocal(record) || undefined;
      const data = {
        content,
        requestId,
        model: asText(message.model),
        stopReason: asText(message.stop_reason),
        local,
      };
      this.#emit({ type: "assistant.message", data }, this.#key);
    }

    for (const [index, { id, name, input }] of parts.filter(isCall).map(asRecord).entries()) {
      const callId = asText(id) ?? `${this.#key}#${index}`;
      const key = callId === id && callId.length >= UNIQUE_ID_LENGTH ? callId : `${requestId}/${callId}`;
      this.#openCalls.set(callId, asText(asRecord(input).prompt));
      this.#emit(
        { type: "tool.call", data: { callId, name: asText(name) ?? "", args: input, requestId } },
        key,
      );
    }

    this.#reportUsage(record);
    this.#noteWork();
    if (this.#turn) this.#turn.failed = record.isApiErrorMessage === true;
  }

  /** Every line of a reply repeats its usage, and only the output grows. */
  #reportUsage(record: SourceRecord): void {
    const requestId = this.#requestIdOf(record);
    const data = isLocal(record) ? undefined : usageOf(asRecord(record.message), requestId);
    if (!data || data.tokens.output <= (this.#replies.get(requestId) ?? -1)) return;
    this.#replies.set(requestId, data.tokens.output);
    this.#emit({ type: "usage.reported", data }, requestId);
  }

  #requestIdOf(record: SourceRecord): string {
    return asText(asRecord(record.message).id) ?? asText(record.requestId) ?? this.#key;
  }

  #linkAgent(callId: unknown, agentId: unknown, { sessionId }: SourceRecord): void {
    if (typeof callId !== "string" || typeof agentId !== "string" || typeof sessionId !== "string") return;
    this.link(callId, sessionIdOf(SOURCE, subagentSourceId(sessionId, agentId)));
  }

  /** Title records are written again and again, mostly unchanged. */
  #setTitle(value: unknown, by: "source" | "model", about?: string): void {
    const title = asText(value);
    const slot = `${by} ${about}`;
    if (!title || this.#titles.get(slot) === title) return;
    this.#titles.set(slot, title);
    this.#emit({ type: "title.set", data: { title, by, about } });
  }

  #beginStep(record: SourceRecord, opener: Origin | "reply"): void {
    this.#isAside = false;
    const change = this.#tree.beginStep(record, opener);
    if (change) this.#emit({ type: "context.set", data: change });
  }

  #noteWork(): void {
    if (this.#turn) this.#turn.activeAt = this.#time ?? this.#turn.activeAt;
  }

  #endTurn(time: number | undefined, given?: TurnOutcome): void {
    if (!this.#turn) return;
    const { inherited, failed } = this.#turn;
    const outcome = given ?? (failed ? "failed" : "completed");
    this.#turn = undefined;
    this.#tree.noteEvent(this.#output.emit({ type: "turn.ended", data: { outcome }, time, inherited }));
  }

  #emit(fact: Fact, key?: string): void {
    this.#tree.noteEvent(this.#output.emit({ key, time: this.#time, inherited: this.#inherited, ...fact }));
  }
}

function isCall(part: unknown): boolean {
  return asRecord(part).type === "tool_use";
}

function isLocal(record: SourceRecord): boolean {
  return record.isApiErrorMessage === true || asRecord(record.message).model === "<synthetic>";
}
