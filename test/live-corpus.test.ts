import { join } from "node:path";
import { expect } from "vitest";
import { corpus, corpusTest } from "./support/corpus.ts";
import { scratchStore } from "./support/facts.ts";
import { collect, totalsOf, withoutSeqs } from "./support/live.ts";

corpusTest("a fork of an imported session, at any turn, has its context and adds to no total", async () => {
  const store = await scratchStore();
  await store.import([join(corpus, "claude-code")]);
  const measure = async () => ({
    ...(await totalsOf(store)),
    tokens: (await store.stats()).total.total_tokens,
  });
  const before = await measure();
  expect(before.tokens).toBeGreaterThan(0);

  for (const { id } of await store.sql("select id from sessions")) {
    for (const target of [{}, ...(await store.outline(id)).map(({ turn }) => ({ turn }))]) {
      await using fork = await store.fork(id, target);
      const [header] = await collect(store.events(fork.id, { to: 0 }));
      const atCut = await store.context(id, { at: header.data.parent.seq });
      expect(withoutSeqs(await fork.context()), `${id} ${JSON.stringify(target)}`).toEqual(
        withoutSeqs(atCut),
      );
      expect(fork.status).toBe("idle");
    }
  }
  expect(await measure()).toEqual(before);
});
