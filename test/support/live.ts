/** A context as a model sees it, without the positions that differ between a log and its copy. */
export const withoutSeqs = (messages) => messages.map(({ seq, ...message }) => message);

/** The store's counts of all that must count once. */
export async function totalsOf(store) {
  const tables = ["turns", "messages", "model_calls", "tool_calls"];
  const [counts] = await store.sql(
    `select ${tables.map((name) => `(select count(*) from ${name}) as ${name}`)}`,
  );
  return { ...counts, steps: (await store.stats()).total.steps };
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
