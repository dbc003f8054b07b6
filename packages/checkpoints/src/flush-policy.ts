/**
 * Whether the log must be durable after an event of this type, before anything else happens: a model
 * request goes out, a tool runs, or a turn is reported as over. Crash repair relies on it: a call with no
 * `tool.call` in the log cannot have run.
 */
export function needsFlush(type: string): boolean {
  return [
    "step.started",
    "tool.call",
    "turn.ended",
    "turn.paused",
    "checkpoint.created",
    "context.set",
  ].includes(type);
}
