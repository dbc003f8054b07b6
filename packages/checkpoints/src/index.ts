export { type Checkpoint, readCheckpoints } from "./checkpoints.ts";
export { needsFlush } from "./flush-policy.ts";
export { forkEvents } from "./fork-events.ts";
export { type CutTarget, findCut } from "./safe-cuts.ts";
