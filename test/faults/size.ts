import { hash } from "node:crypto";
import { vi } from "vitest";

/** `npm run test:faults` runs vitest in this mode. */
export const isFull = import.meta.env.MODE === "full";
export const seed = process.env.TURNLOG_SEED || "1";

vi.setConfig({ testTimeout: isFull ? 3_600_000 : 120_000 });

export const sized = (quick, full) => (isFull ? full : quick);

/** Choices that depend only on the seed and on `name`. */
export function dice(name) {
  let count = 0;
  const fraction = () => hash("sha256", `${seed}/${name}/${count++}`, "buffer").readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);

  return {
    fraction,
    below,
    pick: (items) => items[below(items.length)],
    /** Every item at full size, and else `quick` of them. */
    sample(items, quick) {
      const rest = [...items];
      if (isFull || rest.length <= quick) return rest;
      return Array.from({ length: quick }, () => rest.splice(below(rest.length), 1)[0]);
    },
  };
}

/** Names the case and the seed in whatever `check` throws. */
export async function asCase(name, check) {
  try {
    return await check();
  } catch (error) {
    error.message = `${name} (TURNLOG_SEED=${seed}): ${error.message}`;
    throw error;
  }
}

export function report(counts) {
  if (isFull) process.stdout.write(`${counts}\n`);
}
