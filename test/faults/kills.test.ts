import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { start } from "../support/run.ts";
import { removeFolder, sharedScratch } from "../support/scratch.ts";
import { sceneNames, setScene } from "./scenes.ts";
import { asCase, dice, isFull, report, sized } from "./size.ts";

const KILLS = sized(1, Math.ceil(1000 / sceneNames.length));
/** About as long as the shorter runs take. The full size measures each. */
const QUICK_MS = 20;

const folder = sharedScratch();

/** What the child had acknowledged when it was killed, `delay` ms into its work. */
async function interrupt({ name, sources }, store, delay) {
  const script = join(import.meta.dirname, "kill-child.js");
  const child = start(process.execPath, [script, name, sources, String(delay)], { store, input: "" });
  const { stdout, stderr } = await child.finished;
  expect(stderr).toBe("");

  const lines = stdout.split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

test.concurrent.each(sceneNames)("kill -9 during %s loses nothing that was acknowledged", async (name) => {
  const scene = await setScene(name, join(folder, name));
  const random = dice(name);
  let duration = isFull ? (await interrupt(scene, scene.newStore(), Infinity)).at(-1).ms : QUICK_MS;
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
    // The window follows the machine's load, and keeps reaching past the end of the work.
    duration = end ? end.ms : duration * 1.02;
    expect(late, "the work keeps ending before the kill").toBeLessThan(20 + KILLS * 2);
  }
  report(`kills, ${name}: ${KILLS} during the work, and ${late} after it`);
});
