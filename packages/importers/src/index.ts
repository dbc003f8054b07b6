export { type ImportOptions, importLogs } from "./driver/import-logs.ts";
export type { ImportProblem, Receipt } from "./driver/receipt.ts";
export { redoImports } from "./driver/redo.ts";
export { watchLogs } from "./driver/watch.ts";
