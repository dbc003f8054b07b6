import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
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

test("our sums equal the price library's own for each of its models, in every tier", async () => {
  const price = await loadPricer();
  let compared = 0;
  for (const { id: provider, models } of await waitForUpdate()) {
    for (const { id: model } of models) {
      for (const input of [10, 200_000 - 70, 200_001 - 70, 900_000]) {
        const counts = {
          input_tokens: input + 70,
          output_tokens: 5,
          cache_read_tokens: 30,
          cache_write_tokens: 40,
          cache_write_1h_tokens: 15,
        };
        const theirs = calcPrice(counts, model, { providerId: provider, timestamp: new Date(TIME) });
        if (!theirs) continue;
        const ours = price(
          { model, provider, tokens: { input, output: 5, cacheRead: 30, cacheWrite: 40 }, cacheWrite1h: 15 },
          TIME,
        );
        expect(ours, `${provider} ${model} ${input}`).toBeCloseTo(theirs.total_price, 10);
        compared++;
      }
    }
  }
  expect(compared).toBeGreaterThan(4000);
});
