import { derivedId, type NewEvent, newId } from "@turnlog/events";

/** The events that a fork may copy, and that must then still count once. */
const COUNTED = /^(turn\.started|user\.message|assistant\.message|tool\.call|context\.set|reference\.added)$/;

/** The store-wide key of a recorded event. Reports of one request share theirs, so that a later one revises. */
export function keyFor(event: NewEvent, sessionId: string): string | undefined {
  if (event.type !== "usage.reported") return COUNTED.test(event.type) ? newId() : undefined;
  return event.data?.requestId === undefined ? newId() : derivedId(sessionId, event.data.requestId);
}
