import type { DataOf } from "@turnlog/events";
import { LogReader, readBlob, type SessionPaths, sha256 } from "@turnlog/log";
import type { SourceFile } from "./source-file.ts";

type Capture = DataOf<"source.captured">;

/** How a file stands to the bytes that a session has captured. */
export type Comparison =
  | { relation: "continues"; captured: number }
  | { relation: "shorter" }
  | { relation: "differs"; path: string };

/** The newest captured version of a session's file, and of each of its sidecars. */
export class Captures {
  readonly #paths: SessionPaths;
  /** Newest first, back to the capture at offset 0. The log's own file has no name. */
  readonly #byName = new Map<string | undefined, Capture[]>();

  constructor(paths: SessionPaths, exists: boolean) {
    this.#paths = paths;
    if (!exists) return;

    using log = new LogReader(paths);
    for (const { data } of log.newestFirst("source.captured")) {
      const newer = this.#byName.get(data.sidecar) ?? [];
      if (newer.at(-1)?.offset !== 0) newer.push(data);
      this.#byName.set(data.sidecar, newer);
    }
  }

  /** Whether the log's own file is held with its bytes changed: masked, or decoded. */
  get isMasked(): boolean {
    return (this.#byName.get(undefined) ?? []).some(({ digest, blob }) => digest !== blob);
  }

  compare(file: SourceFile, sidecar?: string): Comparison {
    const captures = this.#byName.get(sidecar) ?? [];
    const differs: Comparison = { relation: "differs", path: captures[0]?.path ?? file.path };
    let captured = 0;

    for (const { offset, length, digest, blob } of captures.toReversed()) {
      if (offset !== captured) return differs;
      const bytes = file.read(offset, length);
      if (bytes.length < length) {
        const isPrefix = readBlob(this.#paths, blob).subarray(0, bytes.length).equals(bytes);
        return isPrefix ? { relation: "shorter" } : differs;
      }
      if (sha256(bytes) !== digest) return differs;
      captured += length;
    }
    return { relation: "continues", captured };
  }
}
