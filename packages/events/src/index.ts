export * from "./content.ts";
export * from "./errors.ts";
export * from "./event.ts";
export * from "./ids.ts";
export * from "./limits.ts";
export * from "./schemas.ts";
export * from "./text.ts";
export * from "./validate.ts";
