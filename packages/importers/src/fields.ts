import { isRecord, isTime } from "@turnlog/events";
import type { SourceRecord } from "./format.ts";

// Any field of an outside record may be missing or of another type, and the rest is still worth reading.

const NO_FIELDS: SourceRecord = Object.freeze({});

export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function asCount(value: unknown): number | undefined {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0 ? value : undefined;
}

export function asRecord(value: unknown): SourceRecord {
  return isRecord(value) ? value : NO_FIELDS;
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Epoch milliseconds, from those or from ISO 8601. `Date.parse` alone finds a date in almost any text. */
export function asTime(value: unknown): number | undefined {
  const time = typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value) ? Date.parse(value) : value;
  return isTime(time) ? time : undefined;
}
