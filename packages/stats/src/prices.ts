import type { DataOf } from "@turnlog/events";

/** US dollars for a million tokens. A cache price that is left out is the input price. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** What a request cost in US dollars, or null if its model has no price. */
export type Pricer = (usage: DataOf<"usage.reported">, time: number) => number | null;

/** Prices by the user's own list, else by the genai-prices data, as it stood on the day of the request. */
export async function loadPricer(ownPrices: Record<string, Price> = {}): Promise<Pricer> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const own = new Map(Object.entries(ownPrices).map(([model, price]) => [model.toLowerCase(), price]));

  return ({ model, provider, tokens, cacheWrite1h = 0 }, time) => {
    if (!model) return null;
    const { input, output, cacheRead = 0, cacheWrite = 0 } = tokens;

    const price = own.get(model.toLowerCase());
    if (price) {
      const cached =
        cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
      return (input * price.input + output * price.output + cached) / 1e6;
    }

    const usage = {
      input_tokens: input + cacheRead + cacheWrite,
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      cache_write_1h_tokens: Math.min(cacheWrite1h, cacheWrite),
    };
    const timestamp = new Date(time);
    const bareModel = model.slice(model.lastIndexOf("/") + 1);
    const priced =
      (provider ? calcPrice(usage, model, { timestamp, providerId: provider }) : null) ??
      calcPrice(usage, bareModel, { timestamp });
    return priced?.total_price ?? null;
  };
}
