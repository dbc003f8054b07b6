/** Aborts at the first Ctrl-C or SIGTERM, so that a command can finish its step. A second one ends it at once. */
export function untilInterrupted(): AbortSignal {
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"] as const) process.once(name, () => interruption.abort());
  return interruption.signal;
}
