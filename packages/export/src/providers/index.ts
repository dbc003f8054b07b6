export { toAnthropic } from "./anthropic.ts";
export { toOpenAI } from "./openai.ts";
