import { homedir } from "node:os";
import { sep } from "node:path";
import prettyMs from "pretty-ms";

/** Ids that were made close in time share their start, so the end is what tells them apart. */
export function shortId(id: string): string {
  return id.slice(-8);
}

/** Written out because the first use of Intl costs a tenth of a command's time. */
export function count(number: number): string {
  return String(Math.round(number)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function compact(number: number): string {
  if (number < 10_000) return count(number);
  if (number < 999_500) return `${Math.round(number / 1e3)}k`;
  return number < 999_950_000 ? `${(number / 1e6).toFixed(1)}M` : `${(number / 1e9).toFixed(2)}B`;
}

/** A cost in dollars. A `+` says that some requests had no price, so that the true cost is higher. */
export function cost(usd: number | null, unpricedRequests: number): string {
  if (!usd) return unpricedRequests > 0 ? "unpriced" : usd === null ? "-" : "$0.00";
  const cents = Math.round(usd * 100);
  const amount = cents === 0 ? "<$0.01" : `$${count(Math.floor(cents / 100))}.${twoDigits(cents % 100)}`;
  return unpricedRequests > 0 ? `${amount}+` : amount;
}

export function duration(ms: number | null | undefined): string {
  return ms === null || ms === undefined ? "-" : prettyMs(Math.round(ms), { unitCount: 2 });
}

/** In the local time zone, to the minute. Time 0 is what a source with no timestamps gets. */
export function localTime(time: string | number | null): string {
  const date = new Date(time ?? 0);
  if (date.getTime() === 0) return "-";
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(twoDigits).join("-");
  return `${day} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** The last part of a folder's path, whichever system it is from. */
export function projectName(cwd: string | null): string {
  return cwd?.split(/[\\/]/).findLast(Boolean) ?? cwd ?? "";
}

export function withTilde(path: string): string {
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}

function twoDigits(number: number): string {
  return String(number).padStart(2, "0");
}
