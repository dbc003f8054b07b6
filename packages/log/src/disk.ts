import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname } from "node:path";
import { messageOf, TurnlogError } from "@turnlog/events";

export const OWNER_FILE = 0o600;
export const OWNER_FOLDER = 0o700;

export function writeError(id: string, cause: unknown): TurnlogError {
  const advice = "Nothing is lost: make room or mend the cause, then try again.";
  return new TurnlogError("write_failed", `Could not write session ${id}: ${messageOf(cause)}. ${advice}`, {
    cause,
  });
}

export function syncFile(fd: number): Promise<void> {
  return new Promise((done, fail) => fs.fdatasync(fd, (error) => (error ? fail(error) : done())));
}

/** Makes the folder's entries durable. Windows cannot open a folder, and journals its entries itself. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const fd = fs.openSync(path, "r");
  try {
    await new Promise<void>((done, fail) => fs.fsync(fd, (error) => (error ? fail(error) : done())));
  } finally {
    fs.closeSync(fd);
  }
}

/** Creates an owner-only folder and its parents. Returns the first folder that it had to create. */
export function makeFolder(path: string): string | undefined {
  return fs.mkdirSync(path, { recursive: true, mode: OWNER_FOLDER });
}

export async function makeDurableFolder(path: string): Promise<void> {
  const first = makeFolder(path);
  if (first === undefined) return;
  for (let created = path; created.length >= first.length; created = dirname(created)) {
    await syncFolder(dirname(created));
  }
}

/** Replaces a file in one step. Without `flush` it is for derived data, which may be lost but not half-written. */
export function replaceFile(path: string, bytes: string | Uint8Array, { flush = false } = {}): void {
  makeFolder(dirname(path));
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(temporary, bytes, { mode: OWNER_FILE, flush });
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Up to `length` bytes from `offset`; fewer where the file ends. */
export function readRange(
  fd: number,
  offset: number,
  length: number,
  buffer: Buffer = Buffer.allocUnsafe(length),
): Buffer {
  let filled = 0;
  while (filled < length) {
    const count = fs.readSync(fd, buffer, filled, length - filled, offset + filled);
    if (count === 0) break;
    filled += count;
  }
  return buffer.subarray(0, filled);
}
