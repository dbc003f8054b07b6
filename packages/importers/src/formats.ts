import { claudeCode } from "./claude-code/claude-code.ts";
import type { Format } from "./format.ts";

/** Every format that can be imported. The first that identifies a file reads it. */
export const formats: Format[] = [claudeCode];
