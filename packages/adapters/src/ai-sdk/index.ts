export type { Decision } from "./approvals.ts";
export { modelMessages } from "./messages.ts";
export { continueTurn, type RecordedOptions, recordTurn, type TurnSettings } from "./turn.ts";
