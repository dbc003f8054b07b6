import { setTimeout as sleep } from "node:timers/promises";
import type { Layout } from "@turnlog/log";
import { type ImportOptions, importPass } from "./import-logs.ts";
import type { Receipt } from "./receipt.ts";
import { StatCache } from "./stat-cache.ts";

const SHORTEST_REST_MS = 300;
const LONGEST_REST_MS = 10_000;

/** Watching rests this many times as long as it worked, so that it takes a small share of a core. */
const REST_PER_WORK = 4;

/**
 * Imports, and then keeps importing what is new, until `signal` aborts. It gives the first receipt, and each
 * later one that has something to tell. It polls, which also finds folders that did not exist at first.
 */
export async function* watchLogs(
  layout: Layout,
  paths: string[],
  options: ImportOptions & { signal?: AbortSignal } = {},
): AsyncGenerator<Receipt> {
  const { signal, onProgress } = options;
  const cache = new StatCache(layout);
  let told = new Set<string>();

  for (let isFirst = true; !signal?.aborted; isFirst = false) {
    const began = performance.now();
    const receipt = await importPass(layout, paths, {
      ...options,
      onProgress: isFirst ? onProgress : undefined,
      cache,
      isWatching: true,
    });
    const restMs = isFirst ? 0 : Math.min(LONGEST_REST_MS, (performance.now() - began) * REST_PER_WORK);

    // A path that stays missing is told of once.
    const problems = receipt.problems.filter((problem) => !told.has(JSON.stringify(problem)));
    told = new Set(receipt.problems.map((problem) => JSON.stringify(problem)));
    if (isFirst || receipt.sessions > 0 || problems.length > 0) yield { ...receipt, problems };

    await sleep(Math.max(SHORTEST_REST_MS, restMs), undefined, { signal }).catch(() => undefined);
  }
}
