const DAY_MS = 86_400_000;
const MOST_DAYS = 120;
const MOST_MONTHS = 120;

/** Time 0, which a source with no timestamps gets, falls on one of these days in every zone. */
export function isDated(day: string | null): day is string {
  return day !== null && day > "1970-01-01";
}

/** The bars for these ordered days, with the idle ones between: days, or months or years where those are too many. */
export function periodsOf(days: string[]): { unit: "day" | "month" | "year"; keys: string[] } {
  const first = Date.parse(days[0] ?? "");
  const span = (Date.parse(days.at(-1) ?? "") - first) / DAY_MS + 1 || 0;
  if (span > MOST_MONTHS * 30)
    return { unit: "year", keys: [...new Set(days.map((day) => day.slice(0, 4)))] };

  const all = Array.from({ length: span }, (_, at) =>
    new Date(first + at * DAY_MS).toISOString().slice(0, 10),
  );
  if (span <= MOST_DAYS) return { unit: "day", keys: all };
  return { unit: "month", keys: [...new Set(all.map((day) => day.slice(0, 7)))] };
}
