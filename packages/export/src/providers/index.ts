export { toOpenAI } from "./openai.ts";
