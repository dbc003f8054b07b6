import { type Block, derivedId } from "@turnlog/events";

/** A call id of this length is the provider's own, and unique everywhere. */
const UNIQUE_ID_LENGTH = 16;

/**
 * claw's messages have no ids, and compaction shifts their positions. So a message is known by its content
 * within its family: a session, its snapshots and its forks.
 */
export class MessageKeys {
  family: string;
  readonly #given = new Set<string>();
  #previous = "";

  constructor(family: string) {
    this.family = family;
  }

  next(role: unknown, blocks: Block[], usage: unknown): string {
    const call = blocks.find((block) => block.type === "tool_use");
    const hasUniqueId = call !== undefined && call.callId.length >= UNIQUE_ID_LENGTH;
    let key = hasUniqueId ? derivedId("claw", call.callId) : derivedId(this.family, role, blocks, usage);

    // A message that is said again, such as "go on", is told apart by what it follows.
    if (this.#given.has(key)) key = derivedId(key, this.#previous);
    this.#given.add(key);
    this.#previous = key;
    return key;
  }
}
