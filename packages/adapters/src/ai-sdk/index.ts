export { modelMessages, type RecordedOptions, recorded } from "./recorded.ts";
