export { EXPORT_FORMATS, type ExportFormat, exportSession } from "./formats.ts";
export { escapeControls, printable } from "./printable.ts";
export type { ExportOptions, ExportSubject } from "./subject.ts";
export { argumentFields, callHeadline, contentText, noteOf, reasoningText, speakerOf } from "./wording.ts";
