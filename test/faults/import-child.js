// Imports each folder that its input names into a store of its own, and prints a line of JSON about each.
import fs from "node:fs";
import { createInterface } from "node:readline";
import { openStore } from "turnlog";

for await (const folder of createInterface({ input: process.stdin })) {
  const store = await openStore({ dir: `${folder}-store` });
  const receipt = await store.import([folder]);
  const reports = await store.verify();

  // Whatever was let in must be readable.
  for (const { session } of reports) await Promise.all([store.context(session), store.outline(session)]);
  if (reports.length > 0) await store.stats();

  await store.close();
  fs.rmSync(store.dir, { recursive: true, force: true });
  console.log(JSON.stringify({ receipt, damage: reports.flatMap(({ problems }) => problems) }));
}
