import { textOf } from "@turnlog/events";
import { asRecord, asText, asTime } from "../fields.ts";
import type { Identity, Output, SourceRecord } from "../format.ts";
import { contentOf } from "./content.ts";
import { Conversation } from "./conversation.ts";
import { copiedFrom, isMessage } from "./identity.ts";

/** The subagent that a sidechain record belongs to. Its log opens at its first message. */
interface Sidechain {
  name: string;
  conversation?: Conversation;
}

/** One file. It hands each record to the main conversation, or to that of an inline subagent. */
export class Transcript {
  readonly #output: Output;
  readonly #identity: Identity;
  readonly #main: Conversation;
  /** By agent id, and by the uuid of each of their records. */
  readonly #sidechains = new Map<string, Sidechain>();
  #lastSidechain: Sidechain | undefined;

  constructor(output: Output, identity: Identity) {
    this.#output = output;
    this.#identity = identity;
    this.#main = new Conversation(output, this.#isSubagent ? "agent" : "human");
  }

  get #isSubagent(): boolean {
    return this.#identity.parent?.relation === "subagent";
  }

  read(record: SourceRecord, line: number): Promise<void> | void {
    const { parent, sourceId } = this.#identity;
    const isCopy = copiedFrom(record, parent?.relation === "fork" ? sourceId : "") !== undefined;
    if (record.isSidechain !== true || this.#isSubagent) return this.#main.read(record, line, isCopy);

    const sidechain = this.#sidechainOf(record, line);
    if (sidechain.conversation) return sidechain.conversation.read(record, line, isCopy);
    if (!isMessage(record)) return;
    return this.#open(sidechain, record).then((conversation) => conversation.read(record, line, isCopy));
  }

  /** Subagents that run at once interleave their lines, so only the links tell them apart. */
  #sidechainOf(record: SourceRecord, line: number): Sidechain {
    const uuid = asText(record.uuid);
    const agentId = asText(record.agentId);
    const parentUuid = asText(record.parentUuid ?? record.logicalParentUuid);

    const name = agentId ?? uuid ?? String(line);
    const linked =
      parentUuid && !agentId ? (this.#sidechains.get(parentUuid) ?? this.#lastSidechain) : undefined;
    const sidechain = this.#sidechains.get(name) ?? linked ?? { name };

    this.#sidechains.set(name, sidechain);
    if (uuid) this.#sidechains.set(uuid, sidechain);
    this.#lastSidechain = sidechain;
    return sidechain;
  }

  async #open(sidechain: Sidechain, record: SourceRecord): Promise<Conversation> {
    const prompt = textOf(contentOf(asRecord(record.message).content));
    const callId = this.#main.callThatPrompted(prompt);

    const output = await this.#output.openChild({
      sourceId: `${this.#identity.sourceId}/sidechain-${sidechain.name}`,
      time: asTime(record.timestamp) ?? this.#identity.time,
      cwd: asText(record.cwd) ?? this.#identity.cwd,
      parent: { session: this.#output.id, relation: "subagent", callId },
    });
    if (callId) this.#main.link(callId, output.id);

    sidechain.conversation = new Conversation(output, "agent");
    return sidechain.conversation;
  }
}
