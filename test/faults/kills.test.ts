import { once } from "node:events";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { start } from "../support/run.ts";
import { removeFolder, sharedScratch } from "../support/scratch.ts";
import { sceneNames, setScene } from "./scenes.ts";
import { asCase, dice, report, sized } from "./size.ts";

const KILLS = sized(1, Math.ceil(1000 / sceneNames.length));
const folder = sharedScratch();

/** What the child had acknowledged when it was killed, `delay` ms into its work. With no delay, it finishes. */
async function interrupt(scene, store, delay?) {
  const script = join(import.meta.dirname, "kill-child.js");
  const child = start(process.execPath, [script, scene.name, scene.sources], { store, input: "" });
  await Promise.race([once(child.stdout, "data"), child.finished]);
  if (delay !== undefined) {
    if (delay >= 1) await sleep(delay);
    child.kill("SIGKILL");
  }

  const { stdout, stderr } = await child.finished;
  expect(stderr).toBe("");
  const [begun, ...acknowledged] = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(begun).toEqual({ begun: true });
  return acknowledged;
}

test.concurrent.each(sceneNames)("kill -9 during %s loses nothing that was acknowledged", async (name) => {
  const scene = await setScene(name, join(folder, name));
  const random = dice(name);
  let duration = sized(20, undefined) ?? (await interrupt(scene, scene.newStore())).at(-1).ms;
  let late = 0;

  // A kill that comes after the work is checked too, but is not counted.
  for (let kills = 0; kills < KILLS; ) {
    const store = scene.newStore();
    const delay = random.fraction() * duration;
    const acknowledged = await interrupt(scene, store, delay);
    await asCase(`a kill after ${delay.toFixed(1)} ms`, () => scene.check(store, acknowledged));
    removeFolder(dirname(store));

    const end = acknowledged.find(({ done }) => done);
    if (end) late++;
    else kills++;
    duration = end ? end.ms : duration * 1.02;
    expect(late, "the work keeps ending before the kill").toBeLessThan(20 + KILLS * 2);
  }
  report(`kills, ${name}: ${KILLS} during the work, and ${late} after it`);
});
