export { findTurn, type OutlineTurn, readOutline } from "./outline.ts";
