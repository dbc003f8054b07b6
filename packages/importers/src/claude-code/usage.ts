import { type DataOf, isRecord } from "@turnlog/events";
import { asCount, asRecord, asText } from "../fields.ts";
import type { SourceRecord } from "../format.ts";

/** The source's four counts are disjoint, like ours. Its nested figures only break them down. */
export function usageOf(message: SourceRecord, requestId: string): DataOf<"usage.reported"> | undefined {
  const { usage } = message;
  if (!isRecord(usage)) return undefined;

  const tokens = {
    input: asCount(usage.input_tokens) ?? 0,
    output: asCount(usage.output_tokens) ?? 0,
    cacheRead: asCount(usage.cache_read_input_tokens) ?? 0,
    cacheWrite: asCount(usage.cache_creation_input_tokens) ?? 0,
  };
  const forAnHour = asCount(asRecord(usage.cache_creation).ephemeral_1h_input_tokens) ?? 0;
  const cacheWrite1h = Math.min(forAnHour, tokens.cacheWrite) || undefined;
  return { tokens, requestId, model: asText(message.model), provider: "anthropic", cacheWrite1h };
}
