import type { DataOf } from "@turnlog/events";
import { asCount, asText } from "../fields.ts";
import type { SourceRecord } from "../format.ts";

interface Range {
  from: number;
  to: number;
}

/** The seqs of an entry's events. `to` is less than `from` if it gave none. */
interface Node extends Range {
  parent: Node | undefined;
  isSeenByModel: boolean;
}

/** Follows the `parentId` links of a file. In version 1, which has none, each entry follows the one before. */
export class EntryTree {
  readonly #byId = new Map<unknown, Node>();
  /** The header is at 0. */
  readonly #byPosition: Node[] = [];
  #leaf: Node | undefined;

  /** Goes to the entry's parent. If that is not the entry before, the context changes. */
  moveToParent({ parentId }: SourceRecord): DataOf<"context.set"> | undefined {
    if (parentId === null && this.#byId.size > 0) {
      this.#leaf = undefined;
      return { reason: "branch", items: [] };
    }

    const parent = this.#byId.get(parentId);
    if (!parent || parent === this.#leaf) return undefined;
    this.#leaf = parent;
    return { reason: "branch", base: parent.to };
  }

  add(entry: SourceRecord, range: Range, isSeenByModel: boolean): void {
    this.#leaf = { ...range, parent: this.#leaf, isSeenByModel };
    this.#byPosition.push(this.#leaf);

    const id = asText(entry.id);
    if (id && entry.type !== "session") this.#byId.set(id, this.#leaf);
  }

  /** What a compaction keeps: its ancestors from the first kept one on, or nothing if that is not among them. */
  keptBy({ firstKeptEntryId, firstKeptEntryIndex }: SourceRecord): Range[] {
    const first = this.#byId.get(firstKeptEntryId) ?? this.#byPosition[asCount(firstKeptEntryIndex) ?? -1];
    const newestFirst: Range[] = [];

    for (let node = this.#leaf; node; node = node.parent) {
      const later = newestFirst.at(-1);
      if (node.isSeenByModel && node.from <= node.to) {
        if (later?.from === node.to + 1) later.from = node.from;
        else newestFirst.push({ from: node.from, to: node.to });
      }
      if (node === first) return newestFirst.reverse();
    }
    return [];
  }
}
