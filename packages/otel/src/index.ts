export { SessionTrace, type TraceOptions, traceSession } from "./session-trace.ts";
