import type { ExportOptions } from "../subject.ts";
import type { AnthropicRequest } from "./anthropic.ts";
import type { OpenAIRequest } from "./openai.ts";

export type { AnthropicRequest, OpenAIRequest };

export type RequestOptions = Pick<ExportOptions, "at" | "turn" | "reasoning" | "redact" | "onInexact">;

/** A store, as far as it is needed here. */
interface Exporter {
  export(
    session: string,
    options: ExportOptions & { format: "anthropic" | "openai" },
  ): AsyncIterable<string | Uint8Array>;
}

/** A session's context, by default at its end, as a request to Anthropic's Messages API. */
export function anthropicRequest(
  store: Exporter,
  session: string,
  options: RequestOptions = {},
): Promise<AnthropicRequest> {
  return parsed(store.export(session, { ...options, format: "anthropic" }));
}

/** The same for OpenAI's Chat Completions, and for the many APIs that copy it. */
export function openAIRequest(
  store: Exporter,
  session: string,
  options: RequestOptions & Pick<ExportOptions, "reasoningContent"> = {},
): Promise<OpenAIRequest> {
  return parsed(store.export(session, { ...options, format: "openai" }));
}

async function parsed<Request>(pieces: AsyncIterable<string | Uint8Array>): Promise<Request> {
  let json = "";
  for await (const piece of pieces) json += piece;
  return JSON.parse(json);
}
