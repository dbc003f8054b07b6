import { expect, test } from "vitest";
import { fact, prompt } from "../../../test/support/facts.ts";
import { chooseTitle, titles } from "../src/index.ts";

function titleOf(...events) {
  const state = titles.init();
  for (const event of events) titles.apply(state, event);
  return chooseTitle(state)?.title;
}
const titled = (title, by?) => fact("title.set", { title, by });

test("the user's title wins, then the source's, then a model's", () => {
  expect(titleOf(titled("mine"), titled("theirs", "source"), titled("made up", "model"))).toBe("mine");
  expect(titleOf(titled("theirs", "source"), titled("made up", "model"))).toBe("theirs");
  expect(titleOf(titled("mine"), titled("made up", "model"), titled(""))).toBe("made up");
});

test("with no title, the first human prompt stands in, cut on a character", () => {
  expect(
    titleOf(prompt("hint", "injected"), prompt("/clear", "command"), prompt(" Fix\n it "), prompt("next")),
  ).toBe("Fix it");
  expect(titleOf(prompt("😀".repeat(100)))).toBe(`${"😀".repeat(39)}…`);
});
