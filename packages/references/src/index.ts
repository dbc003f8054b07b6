export { mentionsIn } from "./mentions.ts";
export { type Snapshot, snapshotOf } from "./snapshot.ts";
