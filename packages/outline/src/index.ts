export { type OutlineTurn, readOutline } from "./outline.ts";
