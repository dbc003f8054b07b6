import { useEffect, useState } from "preact/hooks";
import { get } from "../shell/api.ts";
import { setQuery, useRoute } from "../shell/router.ts";
import { apiPath } from "./row.tsx";
import { pause } from "./use-live.ts";

export const SPEEDS = [1, 2, 5, 20];

/** Playback skips most of a long wait, and slows down events that the source gave one time. */
const LONGEST_WAIT_MS = 3000;
const SHORTEST_WAIT_MS = 120;
/** Browsers refuse changes of address that come too fast. */
const SETTLE_MS = 150;

export interface TimeTravel {
  /** The last seq on show. With none, the page shows the present. */
  at?: number;
  speed: number;
  isPlaying: boolean;
  goTo(at: number | undefined): void;
  togglePlay(): void;
}

export function seqIn(text: string | undefined): number | undefined {
  return /^\d{1,15}$/.test(text ?? "") ? Number(text) : undefined;
}

/** `start` is where playback begins when the page shows the present. */
export function useTimeTravel(id: string, start: number): TimeTravel {
  const { query } = useRoute();
  const [unsettled, setUnsettled] = useState<{ at?: number }>();
  const [isPlaying, setPlaying] = useState(false);
  const at = unsettled ? unsettled.at : seqIn(query.at);
  const speed = SPEEDS.find((each) => String(each) === query.speed) ?? 1;

  useEffect(() => {
    if (!unsettled) return;
    const timer = setTimeout(() => {
      setQuery({ at: unsettled.at });
      setUnsettled(undefined);
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [unsettled]);

  function goTo(next: number | undefined): void {
    setPlaying(false);
    setUnsettled({ at: next });
  }

  useEffect(() => {
    if (!isPlaying) return;
    const stopped = new AbortController();
    const { signal } = stopped;
    play(id, at ?? start, speed, signal, (seq) => setUnsettled({ at: seq })).then(
      () => signal.aborted || goTo(undefined),
      () => signal.aborted || setPlaying(false),
    );
    return () => stopped.abort();
  }, [isPlaying, speed]);

  // A link to an event ends the playback.
  useEffect(() => setPlaying(false), [query.seq]);

  return { at, speed, isPlaying, goTo, togglePlay: () => setPlaying(!isPlaying) };
}

async function play(
  id: string,
  start: number,
  speed: number,
  signal: AbortSignal,
  show: (seq: number) => void,
): Promise<void> {
  let from = start;
  let before: number | undefined;
  for (;;) {
    const steps = await get<{ seq: number; time: number }[]>(apiPath(id, "/pace"), { from }, signal);
    if (steps.length === 0) return;

    for (const { seq, time } of steps) {
      const gap = time - (before ?? time);
      await pause(Math.min(Math.max(gap, SHORTEST_WAIT_MS), LONGEST_WAIT_MS) / speed);
      signal.throwIfAborted();
      show(seq);
      before = time;
      from = seq + 1;
    }
  }
}
