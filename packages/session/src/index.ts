export type { Delta } from "./delta-packer.ts";
export { type CreateOptions, createSession } from "./open.ts";
export type { EventInput, Session } from "./session.ts";
