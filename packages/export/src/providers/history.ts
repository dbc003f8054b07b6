import { type Block, blocksOf } from "@turnlog/events";
import type { ToolMessage } from "@turnlog/messages";

/** Told of each piece that a request cannot carry. */
export type LeaveOut = (kind: string) => [];

export function wellFormed(text: string): string {
  return Buffer.from(text).toString();
}

/** Gives calls ids that both providers accept, and each result the id of its call. */
export class CallIds {
  readonly #used = new Set<string>();
  readonly #waiting = new Map<string, string[]>();

  forCall(callId: string): string {
    let id = callId;
    for (let n = this.#used.size; !/^[\w-]{1,40}$/.test(id) || this.#used.has(id); n++) id = `call_${n}`;
    this.#used.add(id);
    this.#waiting.set(callId, [...(this.#waiting.get(callId) ?? []), id]);
    return id;
  }

  forResult(callId: string): string | undefined {
    return this.#waiting.get(callId)?.shift();
  }
}

export function toolName(name: string): string {
  return name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
}

export function plainText(blocks: Block[], leaveOut: LeaveOut): string {
  const texts = blocks.flatMap((block) => (block.type === "text" ? [block.text] : leaveOut(block.type)));
  return wellFormed(texts.filter((text) => text.trim() !== "").join("\n"));
}

export function resultText({ content, outcome }: ToolMessage, leaveOut: LeaveOut): string {
  const text = plainText(blocksOf(content), leaveOut);
  return outcome === "ok" ? text || "(no output)" : `Error (${outcome}): ${text}`;
}
