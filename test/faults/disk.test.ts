import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeFolder, removeFolder, scratch } from "../support/scratch.ts";
import { fates, restore, survivors } from "./disk-model.ts";
import { sceneNames, setScene } from "./scenes.ts";
import { asCase, dice, report } from "./size.ts";
import { tracedRun } from "./traced-run.ts";

/** SQLite's writes do not pass through `fs`, so indexing is left to the kills. */
const names = sceneNames.filter((name) => name !== "indexing");

/** The distinct disks that power loss may leave at these moments. */
function outagesAt(moments, random, fateNames = Object.keys(fates)) {
  const outages = new Map();
  for (const [index, moment] of moments.entries()) {
    for (const fate of fateNames) {
      const files = survivors(moment, fates[fate](random));
      const digest = createHash("sha256").update(String(moment.acknowledged.length));
      for (const part of files.flat()) digest.update(part);
      outages.set(digest.digest("hex"), {
        ...moment,
        files,
        name: `power loss at moment ${index + 1} of ${moments.length}, ${fate}`,
      });
    }
  }
  return [...outages.values()];
}

async function checkOutages(scene, outages) {
  for (const { name, files, acknowledged } of outages) {
    const folder = makeFolder();
    restore(files, folder);
    await asCase(name, () => scene.check(join(folder, "store"), acknowledged)).finally(() =>
      removeFolder(folder),
    );
  }
}

describe.skipIf(process.platform === "win32")("a simulated disk", () => {
  test.each(names)("power loss during %s loses nothing that was acknowledged", async (name) => {
    const scene = await setScene(name, scratch());
    const random = dice(name);
    const { moments } = await tracedRun(scene);
    const outages = random.sample(outagesAt(moments, random), 3);

    await checkOutages(scene, [...outagesAt(moments.slice(-1), random, ["dropped"]), ...outages]);
    report(`power loss, ${name}: ${moments.length} moments, ${outages.length} distinct disks`);
  });

  test.each(names)(
    "a failed write, sync or rename in %s is a typed error, and a retry is durable",
    async (name) => {
      const scene = await setScene(name, scratch());
      const random = dice(name);
      const { steps } = await tracedRun(scene);
      expect(steps).toEqual(expect.arrayContaining(["fsync"]));

      for (const failAt of random.sample(steps.keys(), 2)) {
        await asCase(`step ${failAt}, ${steps[failAt]}`, async () => {
          const { dir, error, moments, acknowledged } = await tracedRun(scene, { failAt });
          // Where closing the store fails too, the first error is the suppressed one.
          const first = error?.suppressed ?? error;
          if (first) expect(first.code, first.stack).toMatch(/^(write|sync|file)_failed$/);

          const [outage] = outagesAt(moments.slice(-1), random, ["dropped"]);
          // A second repair may find the log sound, and so sync nothing. The old log can then come back, whole.
          await checkOutages(scene, [name === "repair" ? { ...outage, acknowledged: [] } : outage]);
          await scene.check(dir, acknowledged);
          removeFolder(dirname(dir));
        });
      }
      report(`failures, ${name}: ${steps.length} steps`);
    },
  );

  test.each([
    ["recording", "fdatasync"],
    ["recording", "fsync"],
    ["import", "fsync"],
    ["redaction", "fdatasync"],
    ["rm", "fsync"],
  ])("the checks of %s fail when %s does nothing", async (name, sync) => {
    const scene = await setScene(name, scratch());
    const { moments } = await tracedRun(scene, { ignoredSyncs: [sync] });
    const outages = outagesAt(moments.slice(-1), dice(name), ["dropped"]);
    await expect(checkOutages(scene, outages)).rejects.toThrow(/is lost|has no header/);
  });
});
