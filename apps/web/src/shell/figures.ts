import prettyMs from "pretty-ms";

const exactly = new Intl.NumberFormat("en");
const roughly = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function count(number: number): string {
  return exactly.format(number);
}

export function compact(number: number): string {
  return roughly.format(number);
}

export function plural(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** Unpriced is never shown as free. A `+` says that some requests had no price. */
export function cost(usd: number | null, unpricedRequests: number): string {
  if (!usd) return unpricedRequests > 0 ? "unpriced" : "–";
  return `${usd < 0.005 ? "<$0.01" : dollars.format(usd)}${unpricedRequests > 0 ? "+" : ""}`;
}

export function duration(ms: number): string {
  return prettyMs(Math.round(ms), { unitCount: 2 });
}

/** Time 0 is what a source with no timestamps gets. */
export function moment(time: string | number): string {
  const date = new Date(time);
  return date.getTime() === 0 ? "–" : moments.format(date);
}

/** The class of the badge for a call's or a turn's outcome. */
export function outcomeBadge(outcome: string): string {
  if (outcome === "ok" || outcome === "completed") return "badge badge-good";
  return ["error", "failed", "interrupted"].includes(outcome) ? "badge badge-bad" : "badge badge-warn";
}
