import fs from "node:fs";
import { join, resolve } from "node:path";
import { hasCode } from "@turnlog/events";

/** Where one session's files are. */
export interface SessionPaths {
  id: string;
  folder: string;
  log: string;
  blobs: string;
  lock: string;
  deletedMarker: string;
  caches: string;
}

/** Where a store keeps what. */
export class Layout {
  readonly root: string;
  readonly derived: string;
  readonly #sessions: string;

  constructor(root: string) {
    this.root = resolve(root);
    this.derived = join(this.root, "derived");
    this.#sessions = join(this.root, "sessions");
  }

  session(id: string): SessionPaths {
    const folder = join(this.#sessions, id);
    return {
      id,
      folder,
      log: join(folder, "events.jsonl"),
      blobs: join(folder, "blobs"),
      lock: join(this.root, "locks", id),
      deletedMarker: join(this.root, "deleted", id),
      caches: join(this.derived, "projections", id),
    };
  }

  has(id: string): boolean {
    return fs.existsSync(this.session(id).log);
  }

  /** The names under `sessions/`. One whose creation was cut short has no log yet. */
  folders(): string[] {
    try {
      const entries = fs.readdirSync(this.#sessions, { withFileTypes: true });
      return entries.filter((entry) => !entry.isFile()).map((entry) => entry.name);
    } catch (error) {
      if (hasCode(error, "ENOENT")) return [];
      throw error;
    }
  }

  sessionIds(): string[] {
    return this.folders().filter((id) => this.has(id));
  }
}
