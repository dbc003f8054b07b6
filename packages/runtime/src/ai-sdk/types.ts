import type { LanguageModel, ToolResultPart } from "ai";

/** A model of any AI SDK 6 provider. These types come from `ai`, so that it is the only peer. */
export type Model = Extract<LanguageModel, { specificationVersion: "v3" }>;

export type CallOptions = Parameters<Model["doStream"]>[0];
export type Prompt = CallOptions["prompt"];
export type PromptPart<Role> = Exclude<Extract<Prompt[number], { role: Role }>["content"], string>[number];
export type ProviderMetadata = NonNullable<CallOptions["providerOptions"]>;
export type ToolOutput = ToolResultPart["output"];
export type FunctionTool = Extract<NonNullable<CallOptions["tools"]>[number], { type: "function" }>;

type Stream = Awaited<ReturnType<Model["doStream"]>>["stream"];
export type StreamPart = Stream extends ReadableStream<infer Part> ? Part : never;
export type Usage = Extract<StreamPart, { type: "finish" }>["usage"];
