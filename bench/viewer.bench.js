// Opens a short and a long session in Chromium, and times each until its first message is on the screen.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { browserPath } from "../scripts/browser.js";
import { job, ROUNDS, script, spread } from "./measure.js";

const SIZES = [100, 10_000];

export default async function viewerBenchmark(dir) {
  if (!browserPath) return { "not run": "install Chromium, or set TURNLOG_BROWSER" };
  const ids = SIZES.map((turns) => job("write", { dir, turns }).id);

  const server = spawn(process.execPath, [
    script("../bin/turnlog.js"),
    "serve",
    "--port",
    "0",
    "--store",
    dir,
  ]);
  const browser = await chromium.launch({ executablePath: browserPath });
  try {
    const url = new URL(String((await once(server.stdout, "data"))[0]).trim());
    const runs = SIZES.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, id] of ids.entries())
        runs[at].push(await firstScreen(browser, `${url.origin}/sessions/${id}${url.search}`));
    }

    const row = (own) => ({
      seconds: spread(own.map((run) => run.seconds)),
      "× baseline": spread(own.map((run, round) => run.seconds / runs[0][round].seconds)),
      elements: spread(
        own.map((run) => run.elements),
        0,
      ),
    });
    return Object.fromEntries(SIZES.map((turns, at) => [`first screen, ${turns} turns`, row(runs[at])]));
  } finally {
    await browser.close();
    server.kill();
  }
}

/** In a new browser context, so that nothing is cached. Elements are counted once the page has settled. */
async function firstScreen(browser, address) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(address, { waitUntil: "commit" });
  const shown = await page.waitForFunction(() => document.querySelector("[data-seq]") && performance.now());
  const seconds = (await shown.jsonValue()) / 1000;

  await page.waitForTimeout(2000);
  const elements = await page.locator("*").count();
  await page.close();
  return { seconds, elements };
}
