export { traceStore } from "./live.ts";
export type { TraceOptions } from "./options.ts";
export { type StoredTraceOptions, traceStoredSession } from "./stored.ts";
