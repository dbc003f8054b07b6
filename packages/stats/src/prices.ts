import type { ModelPrice } from "@pydantic/genai-prices";
import type { DataOf } from "@turnlog/events";
import { QUARTER_HOUR_MS } from "./days.ts";

/** US dollars for a million tokens. A cache price that is left out is the input price. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

type Usage = DataOf<"usage.reported">;

/** What a request cost in US dollars, or null if its model has no price. */
export type Pricer = (usage: Usage, time: number) => number | null;

/** Prices by the user's own list, else by the genai-prices data, as it stood at the time of the request. */
export async function loadPricer(ownPrices: Record<string, Price> = {}): Promise<Pricer> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const own = new Map(
    Object.entries(ownPrices).map(([model, price]) => [model.toLowerCase(), ratesOf(price)]),
  );

  const lookUp = (model: string, providerId: string | undefined, timestamp: Date): ModelPrice | undefined => {
    const bareModel = model.slice(model.lastIndexOf("/") + 1);
    const found =
      (providerId && calcPrice({}, model, { timestamp, providerId })) ||
      calcPrice({}, bareModel, { timestamp });
    return found?.model_price;
  };

  // Asking the library for each request would be a seventh of all indexing. No price changes within a quarter hour.
  let last: { question: string; rates: ModelPrice | undefined } | undefined;
  return (usage, time) => {
    const { model, provider } = usage;
    if (!model) return null;

    const quarter = time - (time % QUARTER_HOUR_MS);
    const question = `${quarter} ${provider} ${model}`;
    if (last?.question !== question) {
      last = { question, rates: own.get(model.toLowerCase()) ?? lookUp(model, provider, new Date(quarter)) };
    }
    return last.rates ? costOf(usage, last.rates) : null;
  };
}

function ratesOf({ input, output, cacheRead, cacheWrite }: Price): ModelPrice {
  return { input_mtok: input, output_mtok: output, cache_read_mtok: cacheRead, cache_write_mtok: cacheWrite };
}

/** Where a model has tiers, the size of the whole prompt chooses one for all tokens. */
function costOf({ tokens, cacheWrite1h = 0 }: Usage, rates: ModelPrice): number {
  const { input, output, cacheRead = 0, cacheWrite = 0 } = tokens;
  const prompt = input + cacheRead + cacheWrite;
  const longLived = Math.min(cacheWrite1h, cacheWrite);

  const rate = (price: ModelPrice[string] = 0): number =>
    typeof price === "number"
      ? price
      : (price.tiers.findLast(({ start }) => prompt > start)?.price ?? price.base);
  const writeRate = rates.cache_write_mtok ?? rates.input_mtok;
  const perMillion =
    input * rate(rates.input_mtok) +
    output * rate(rates.output_mtok) +
    cacheRead * rate(rates.cache_read_mtok ?? rates.input_mtok) +
    (cacheWrite - longLived) * rate(writeRate) +
    longLived * rate(rates.cache_write_1h_mtok ?? writeRate);
  return perMillion / 1e6 + rate(rates.requests_kcount) / 1e3;
}
