import type { AgentInputItem, Session as AgentsSession, ModelResponse } from "@openai/agents-core";
import type { Session, Store } from "@turnlog/store";
import { type ItemData, toEvent, toItem } from "./items.ts";

interface Entry {
  seq: number;
  item: AgentInputItem;
  previous: Entry | undefined;
}

/** The Agents SDK's `Session`, kept in a turnlog session. */
export class TurnlogSession implements AgentsSession {
  readonly #store: Store;
  readonly #session: Session;

  constructor(store: Store, session: Session) {
    this.#store = store;
    this.#session = session;
  }

  async getSessionId(): Promise<string> {
    return this.#session.id;
  }

  async getItems(limit = Number.POSITIVE_INFINITY): Promise<AgentInputItem[]> {
    const items: AgentInputItem[] = [];
    for (let entry = await this.#last(); entry && items.length < limit; entry = entry.previous) {
      items.push(entry.item);
    }
    return items.reverse();
  }

  async addItems(items: AgentInputItem[]): Promise<void> {
    for (const event of items.map(toEvent)) this.#session.append(event);
    await this.#session.flush();
  }

  async popItem(): Promise<AgentInputItem | undefined> {
    const last = await this.#last();
    if (!last) return undefined;
    this.#session.append({ type: "context.set", data: { reason: "rewind", base: last.seq - 1 } });
    await this.#session.flush();
    return last.item;
  }

  async clearSession(): Promise<void> {
    this.#session.append({ type: "context.set", data: { reason: "rewind", items: [] } });
    await this.#session.flush();
  }

  /** Logs what a run spent, which the SDK does not tell its session. Call it once for each run. */
  async recordUsage(result: { rawResponses: ModelResponse[] }, model?: string): Promise<void> {
    for (const { usage, responseId: requestId } of result.rawResponses) {
      const cacheRead = usage.inputTokensDetails.reduce((sum, part) => sum + (part.cached_tokens ?? 0), 0);
      const tokens = {
        input: Math.max(0, usage.inputTokens - cacheRead),
        output: usage.outputTokens,
        cacheRead,
      };
      this.#session.append({ type: "usage.reported", data: { tokens, requestId, model } });
    }
    await this.#session.flush();
  }

  async #last(): Promise<Entry | undefined> {
    await this.#session.flush();
    const lastAt = new Map<number, Entry | undefined>();
    let last: Entry | undefined;

    for await (const event of this.#store.events(this.#session.id)) {
      const { content, agentsItem } = event.data as ItemData;
      if (agentsItem) last = { seq: event.seq, item: toItem(content, agentsItem), previous: last };
      if (event.type === "context.set") {
        const { base, items } = event.data;
        if (base !== undefined) last = lastAt.get(base);
        else if (items?.length === 0) last = undefined;
      }
      lastAt.set(event.seq, last);
    }
    return last;
  }
}
