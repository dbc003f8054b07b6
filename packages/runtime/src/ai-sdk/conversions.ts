export { ReplyBuilder } from "./reply-builder.ts";
export { toPrompt } from "./to-prompt.ts";
export type { Model, StreamPart } from "./types.ts";
