import { expect, test } from "vitest";
import { loadPricer } from "../src/index.ts";

const TIME = Date.UTC(2025, 9, 1);
const tokens = { input: 1000, output: 1000, cacheRead: 1000, cacheWrite: 1000 };

test("each kind of token has its own price", async () => {
  const price = await loadPricer();
  const expected = (3 + 15 + 0.3 + 3.75) / 1000;
  expect(price({ model: "claude-sonnet-4-20250514", tokens }, TIME)).toBeCloseTo(expected, 9);
  expect(
    price({ model: "anthropic/claude-sonnet-4-20250514", provider: "my-proxy", tokens }, TIME),
  ).toBeCloseTo(expected, 9);
  expect(price({ model: "claude-sonnet-4-20250514", tokens, cacheWrite1h: 1000 }, TIME)).toBeCloseTo(
    expected + 0.00225,
    9,
  );
});

test("an unknown model is unpriced, unless the user prices it", async () => {
  expect((await loadPricer())({ model: "home-made", tokens }, TIME)).toBeNull();
  const price = await loadPricer({ "Home-Made": { input: 1, output: 2, cacheRead: 0 } });
  expect(price({ model: "home-made", tokens }, TIME)).toBeCloseTo(0.004, 9);
});
