import { derivedId } from "@turnlog/events";
import { asCount, asRecord, asText, asTime } from "../fields.ts";
import type { SourceRecord } from "../format.ts";

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/**
 * Which records a fork copied, and the keys that copies share. No key holds a seq, since a migration
 * renumbers them, or rests on a time, since subagents start in the same millisecond.
 */
export class Lineage {
  readonly #sourceId: string;
  #parentId: string | undefined;
  #createdAt = 0;
  #depth = 0;
  #isSubagent = false;
  #seedLength: number | undefined;
  #phase: "seed" | "marked" | "own" = "own";
  #messages = 0;
  /** The key of the last message, and how many keys have been derived from it. */
  #anchor: string | undefined;
  #derived = 0;

  constructor(sourceId: string) {
    this.#sourceId = sourceId;
  }

  readHeader(header: SourceRecord): void {
    this.#parentId = asText(header.parentSession);
    this.#createdAt = asTime(header.createdAt) ?? 0;
    this.#depth = asCount(header.delegationDepth) ?? 0;
    this.#isSubagent = header.origin === "subagent";
    this.#seedLength = this.#parentId ? asCount(header.seedLength) : undefined;
    this.#phase = this.#seedLength || header.isSeeded === true ? "seed" : "own";
  }

  get inherited(): true | undefined {
    return this.#phase !== "own" || undefined;
  }

  /** dsh records a parent's prompt to its subagent as a user's. */
  get prompter(): "human" | "agent" {
    const isDelegated = this.inherited && this.#isSubagent ? this.#depth > 1 : this.#isSubagent;
    return isDelegated ? "agent" : "human";
  }

  /**
   * From v2 the seed ends at the last tagged marker. A fork of a fork holds its parent's marker too,
   * and what follows that one is older than this session.
   */
  advance(record: SourceRecord, seq: number, time: number | undefined): void {
    if (this.#phase === "own") return;

    if (this.#seedLength !== undefined) {
      if (seq >= this.#seedLength) this.#phase = "own";
      return;
    }
    if (record.type === "session/end-seed" && asRecord(record.data).inherited === true)
      this.#phase = "marked";
    if (this.#phase === "marked" && (time === undefined || time >= this.#createdAt)) this.#phase = "own";
  }

  /** Only a UUID is unique everywhere. Any other message is named by its author's session and its place. */
  messageKey(id: unknown): string {
    const given = asText(id) ?? "";
    const name = given.startsWith("legacy-message:") ? "" : given;
    this.#messages++;
    this.#derived = 0;
    this.#anchor = UUID.test(given) ? given : derivedId(this.#author, this.#messages, name);
    return this.#anchor;
  }

  /** Names what has no id of its own, such as a request, by the message that it follows. */
  nextKey(): string {
    return derivedId(this.#anchor ?? this.#author, ++this.#derived);
  }

  /** Names what sibling forks may each do straight after the same message. */
  keyFor(id: unknown): string {
    return typeof id === "string" && UUID.test(id) ? id : derivedId(this.#author, this.nextKey());
  }

  get #author(): string {
    return (this.inherited && this.#parentId) || this.#sourceId;
  }
}
