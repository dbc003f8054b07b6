import { expect } from "vitest";
import {
  extendLog,
  prompt,
  reply,
  toolCall,
  toolResult,
  turnEnded,
  turnStarted,
  writeLog,
} from "../../../test/support/facts.ts";
import { scratch } from "../../../test/support/scratch.ts";
import { browserTest, startViewer } from "../../../test/support/viewer.ts";

const turn = (number) => [
  turnStarted(),
  prompt(`Question ${number}.`),
  reply(`Answer ${number}.`),
  turnEnded(),
];

async function open(page, events, query = "") {
  const store = scratch();
  const id = await writeLog(store, events);
  await page.goto((await startViewer(store)).address(`/sessions/${id}${query}`));
  await page.locator(".outline-turn").first().waitFor();
  return { store, id, transcript: page.getByRole("region", { name: "Transcript" }) };
}

browserTest("a link to a result opens its call, with a diff and the raw lines", async (page) => {
  const edit = toolCall("c", "edit", { path: "a.js", old_string: "same\nold", new_string: "same\nnew" });
  const events = [
    turnStarted(),
    prompt("Go"),
    edit,
    toolResult("c", "No such file", "error"),
    reply("```js\nconst a = 1\n```"),
  ];
  const { transcript } = await open(page, events, "?seq=4");

  expect(await transcript.locator(".diff .added").textContent()).toBe("+new");
  expect(await transcript.locator(".result").textContent()).toContain("No such file");
  expect(await transcript.locator(".hljs-keyword").textContent()).toBe("const");

  await page.getByLabel("Raw line of event 3").click();
  await transcript.locator(".raw .code", { hasText: '"tool.result"' }).waitFor();

  await page.getByText("Export", { exact: true }).click();
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "markdown" }).click();
  expect((await saved).suggestedFilename()).toMatch(/\.md$/);
});

browserTest("a session grows on the page, also after a lost connection", async (page) => {
  await page.route("**/live?*", (route) => route.abort(), { times: 1 });
  const { store, id, transcript } = await open(page, [turnStarted(), prompt("Go"), toolCall("c")]);
  await transcript.getByText("no result").waitFor();

  await extendLog(store, id, [toolResult("c"), turnEnded(), ...turn(2)]);
  await transcript.getByText("Answer 2.").waitFor();
  await transcript.getByText("ok", { exact: true }).waitFor();
  await page.locator(".outline-turn", { hasText: "Question 2." }).waitFor();
});
