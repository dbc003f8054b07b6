import { type DataOf, isRecord } from "@turnlog/events";
import { asCount, asRecord, asText, tokenCount } from "../fields.ts";
import type { SourceRecord } from "../format.ts";

/** The source's four counts are disjoint, like ours. Its nested figures only break them down. */
export function usageOf(message: SourceRecord, requestId: string): DataOf<"usage.reported"> | undefined {
  const { usage } = message;
  if (!isRecord(usage)) return undefined;

  const tokens = {
    input: tokenCount(usage, "input_tokens"),
    output: tokenCount(usage, "output_tokens"),
    cacheRead: tokenCount(usage, "cache_read_input_tokens"),
    cacheWrite: tokenCount(usage, "cache_creation_input_tokens"),
  };
  const forAnHour = asCount(asRecord(usage.cache_creation).ephemeral_1h_input_tokens) ?? 0;
  const cacheWrite1h = Math.min(forAnHour, tokens.cacheWrite) || undefined;
  return { tokens, requestId, model: asText(message.model), provider: "anthropic", cacheWrite1h };
}
