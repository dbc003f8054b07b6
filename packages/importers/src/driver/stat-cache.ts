import fs from "node:fs";
import { join } from "node:path";
import { type Layout, replaceFile, sha256 } from "@turnlog/log";
import * as z from "zod";
import { formats } from "../formats.ts";
import type { FoundFile } from "./discovery.ts";

/** For each file's fingerprint, the session that holds it. Paths are hashed, so a removed session leaves no name. */
const entriesSchema = z.record(z.string(), z.object({ stamp: z.string(), session: z.string() }));

const IMPORTERS = formats.map(({ source, version }) => `${source}@${version}`).join();

/** Remembers which files were imported to their end. Losing it costs time and nothing else. */
export class StatCache {
  readonly #path: string;
  readonly #entries: z.infer<typeof entriesSchema>;
  readonly #sessions: Set<string>;
  /** The stamps of the files that this process has read, also of those that gave no session. */
  readonly #seen = new Map<string, string>();
  #isChanged = false;

  constructor(layout: Layout) {
    this.#path = join(layout.derived, "imports.json");
    this.#entries = load(this.#path);
    this.#sessions = new Set(layout.folders());
  }

  isUnchanged(file: FoundFile): boolean {
    const stamp = stampOf(file);
    if (this.#seen.get(file.path) === stamp) return true;
    const entry = this.#entries[sha256(file.path)];
    return entry?.stamp === stamp && this.#sessions.has(entry.session);
  }

  /** With no session, the file is read again by the next import, though not by this one if it watches. */
  remember(file: FoundFile, session: string | undefined): void {
    this.#seen.set(file.path, stampOf(file));
    if (session === undefined) return;
    this.#entries[sha256(file.path)] = { stamp: stampOf(file), session };
    this.#isChanged = true;
  }

  save(): void {
    try {
      if (this.#isChanged) replaceFile(this.#path, JSON.stringify(this.#entries));
      this.#isChanged = false;
    } catch {
      // On a full disk the receipt matters more than the cache.
    }
  }
}

function load(path: string): z.infer<typeof entriesSchema> {
  try {
    return entriesSchema.parse(JSON.parse(fs.readFileSync(path, "utf8")));
  } catch {
    return {};
  }
}

function stampOf(file: FoundFile): string {
  const states = [file, ...file.sidecars].map(({ stats }) => [
    stats.ino,
    stats.size,
    stats.mtimeMs,
    stats.ctimeMs,
  ]);
  return sha256(`${IMPORTERS};${states.join(";")}`).slice(0, 32);
}
