import { hash } from "node:crypto";
import { monotonicFactory } from "ulid";

const CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

const nextUlid = monotonicFactory();

export function newId(): string {
  return nextUlid();
}

/** An id of a ULID's shape that depends only on `parts`, so that every machine arrives at the same one. */
export function derivedId(...parts: unknown[]): string {
  const bytes = hash("sha256", JSON.stringify(parts), "buffer");
  let id = CROCKFORD.charAt(bytes.readUInt8(0) % 8);
  for (let at = 1; at < 26; at++) id += CROCKFORD.charAt(bytes.readUInt8(at) % 32);
  return id;
}

export function isId(text: string): boolean {
  return /^[0-7][0-9A-HJKMNP-TV-Z]{25}$/.test(text);
}
