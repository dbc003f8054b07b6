import type { Block } from "@turnlog/events";
import type { ProviderMetadata } from "./types.ts";

/** A block, with what its provider wants to be sent back along with it. */
export type ProviderBlock = Block & {
  providerMetadata?: ProviderMetadata;
  /** On a call that the provider ran itself. */
  providerExecuted?: boolean;
  /** In a tool's result, the form that the model was given it in, if not text. */
  output?: "json" | "content";
};

/** The `provider` of an opaque block that holds a part of the SDK's stream, as it came. */
export const AI_SDK = "ai-sdk";

/** A signature in a log that no SDK wrote is Anthropic's: the other formats have none. */
export function metadataOf(block: ProviderBlock): ProviderMetadata | undefined {
  const signature = block.type === "reasoning" ? block.signature : undefined;
  return block.providerMetadata ?? (signature ? { anthropic: { signature } } : undefined);
}

export function signatureIn(metadata: ProviderMetadata = {}): string | undefined {
  return Object.values(metadata)
    .map((fields) => fields.signature)
    .find((signature) => typeof signature === "string");
}
