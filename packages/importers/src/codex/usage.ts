import { isDeepStrictEqual } from "node:util";
import { isRecord, type Tokens } from "@turnlog/events";
import { asRecord, asText, tokenCount } from "../fields.ts";
import type { SourceRecord } from "../format.ts";
import type { Timeline } from "./timeline.ts";

/** The source's input includes what was cached. Its output includes reasoning, like ours. */
function tokensOf(usage: SourceRecord): Required<Tokens> {
  const allInput = tokenCount(usage, "input_tokens");
  const cacheRead = tokenCount(usage, "cached_input_tokens");
  const cacheWrite = tokenCount(usage, "cache_write_input_tokens");
  const input = Math.max(0, allInput - cacheRead - cacheWrite);
  return { input, output: tokenCount(usage, "output_tokens"), cacheRead, cacheWrite };
}

/** The figures that both kinds of report agree on. */
function sizeOf(usage: SourceRecord): number[] {
  return [tokenCount(usage, "input_tokens"), tokenCount(usage, "output_tokens")];
}

interface Request {
  id: string;
  key: string;
}

/** Reports each request once, though counters repeat and newer releases add a record of their own. */
export class Usage {
  model: string | undefined;
  provider: string | undefined;
  /** Set while a counter could only restate the total of a parent whose history is not in this file. */
  awaitsOwnReply = false;

  readonly #timeline: Timeline;
  readonly #responses = new Set<string>();
  #total: number[] | undefined;
  /** The last request, while only one of the two kinds has reported it. */
  #unpaired: { kind: "counter" | "record"; size: number[]; request: Request } | undefined;

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
  }

  readCounter(info: unknown): void {
    const { total_token_usage: total, last_token_usage: last } = asRecord(info);
    if (!isRecord(last)) return;

    const size = sizeOf(last);
    const totalSize = isRecord(total) ? sizeOf(total) : size;
    if (isDeepStrictEqual(totalSize, this.#total)) return;
    this.#total = totalSize;
    if (this.awaitsOwnReply || size.every((count) => count === 0)) return;

    if (this.#unpaired?.kind === "record") {
      this.#unpaired = undefined;
      return;
    }
    const before = totalSize.map((count, at) => count - (size[at] ?? 0));
    this.#reportNew("counter", last, before);
  }

  readRecord({ usage, response_id }: SourceRecord): void {
    const responseId = asText(response_id);
    if (!isRecord(usage) || (responseId && this.#responses.has(responseId))) return;
    if (responseId) this.#responses.add(responseId);

    const size = sizeOf(usage);
    const counted = this.#unpaired;
    if (counted?.kind === "counter" && isDeepStrictEqual(counted.size, size)) {
      // Of two reports with one key and the same output, the later counts.
      this.#unpaired = undefined;
      this.#report(usage, counted.request);
      return;
    }
    this.#reportNew("record", usage, this.#total ?? []);
  }

  /** The key is never the response's id, since a fork may copy the counter without the record. */
  #reportNew(kind: "counter" | "record", usage: SourceRecord, before: number[]): void {
    const size = sizeOf(usage);
    const key = this.#timeline.keys.ofRequest(before, [...size, tokenCount(usage, "cached_input_tokens")]);
    const request = { id: this.#timeline.requestOfUsage(), key };
    this.#unpaired = { kind, size, request };
    this.#report(usage, request);
  }

  #report(usage: SourceRecord, { id: requestId, key }: Request): void {
    const data = { tokens: tokensOf(usage), requestId, model: this.model, provider: this.provider };
    this.#timeline.emit({ type: "usage.reported", data }, key);
  }
}
