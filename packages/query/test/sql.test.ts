import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prompt, scratchStore, writeLog } from "../../../test/support/facts.ts";
import { runScript } from "../../../test/support/run.ts";

const ENDLESS = "with recursive n(x) as (select 1 union all select x + 1 from n)";

test("parameters are bound, and values come back exact", async () => {
  const store = await scratchStore();
  expect(await store.sql("select ? a, ? / 2 a, 9007199254740993 big", ["'; --\0", 7])).toEqual([
    { a: "'; --\0", "a:2": 3, big: "9007199254740993" },
  ]);
  expect(await store.sql("/* why */ select :x x; -- end", { x: null })).toEqual([{ x: null }]);
});

test("nothing that writes is run", async () => {
  const store = await scratchStore();
  await writeLog(store.dir, [prompt("a")]);
  const file = join(store.dir, "made.db");
  const attempts = [
    ...[
      "delete from turn_rows",
      "with a as (select 1) delete from turn_rows returning id",
      "select 1; drop view turns",
    ],
    ...[
      `attach '${file}' as other`,
      `vacuum into '${file}'`,
      "/**/ PRAGMA user_version = 9",
      "explain pragma foreign_keys = 1",
      "",
    ],
  ];
  for (const query of attempts)
    await expect(store.sql(query), query).rejects.toMatchObject({ name: "TurnlogError" });
  expect(fs.existsSync(file)).toBe(false);
  expect(await store.sql("select count(*) n from turns")).toEqual([{ n: 1 }]);
});

test("a runaway query is stopped or cancelled, and holds up no other", async () => {
  const store = await scratchStore();
  const cancel = new AbortController();
  const cancelled = store
    .sql(`${ENDLESS} select count(*) from n`, [], { signal: cancel.signal })
    .catch((error) => error);
  await expect(store.sql(`${ENDLESS} select count(*) from n`, [], { timeoutMs: 300 })).rejects.toMatchObject({
    code: "sql_timeout",
  });
  expect(await store.sql("select 1 one")).toEqual([{ one: 1 }]);
  cancel.abort();
  expect(await cancelled).toMatchObject({ name: "AbortError" });
});

test("rows stream", async () => {
  const store = await scratchStore();
  let last = 0;
  for await (const { x } of store.sqlRows(`${ENDLESS} select x from n`)) {
    last = x;
    if (x === 50_000) break;
  }
  expect(last).toBe(50_000);
});

test("processes catch up at once, and each ends without closing its store", async () => {
  const store = await scratchStore();
  const prompts = Array.from({ length: 300 }, (_, n) => prompt(`word ${n}`));
  for (let n = 0; n < 10; n++) await writeLog(store.dir, prompts);

  const script = `import { openStore } from "turnlog";
    console.log(JSON.stringify(await (await openStore()).sql("select count(*) n from turns")));`;
  const results = await Promise.all([1, 2, 3, 4].map(() => runScript(script, { store: store.dir })));
  expect(results.map((result) => result.stdout + result.stderr)).toEqual(Array(4).fill('[{"n":3000}]\n'));
});
