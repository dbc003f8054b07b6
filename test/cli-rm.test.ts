import fs from "node:fs";
import { join } from "node:path";
import { Layout, moveToTrash, seal } from "@turnlog/log";
import { expect, test } from "vitest";
import {
  call,
  FILE,
  idOf,
  lines,
  reply as replyLine,
  result,
  SESSION,
  user,
} from "../packages/importers/test/transcripts.ts";
import { extendLog, prompt, scratchStore, usage, writeLog } from "./support/facts.ts";
import { turnlog } from "./support/run.ts";
import { scratch } from "./support/scratch.ts";
import { filesHolding } from "./support/traces.ts";

const WORD = "zyxquorble";
const ids = async (store) => (await turnlog(["list", "--json"], { store })).json().map(({ id }) => id);

test("no byte of a removed session stays, and import does not bring it back", async () => {
  const [store, sources] = [scratch(), scratch()];
  const records = [
    user("a", `Find ${WORD}`),
    replyLine("b", call("t", { command: WORD })),
    result("c", "t", `${WORD} `.repeat(9000)),
  ];
  fs.writeFileSync(join(sources, FILE), lines(records).join(""));
  const other = await writeLog(store, [prompt("other")]);
  await turnlog(["import", sources], { store });
  await turnlog(["outline", SESSION], { store });
  expect(filesHolding(store, WORD).join()).toMatch(/(?=.*index\.db)(?=.*projections)(?=.*blobs)/);

  expect(await turnlog(["rm", SESSION], { store })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--yes"),
  });
  expect((await turnlog(["rm", SESSION, "--dry-run"], { store })).stdout).toContain(
    `Would delete ${idOf(SESSION)}`,
  );
  expect(await ids(store)).toHaveLength(2);

  expect((await turnlog(["rm", SESSION, "--yes"], { store })).status).toBe(0);
  expect(filesHolding(store, WORD)).toEqual([]);
  fs.appendFileSync(join(sources, FILE), lines([user("d", "More")]).join(""));
  expect((await turnlog(["import", sources], { store })).status).toBe(0);
  expect(await ids(store)).toEqual([other]);
});

test("those that still hold something are named, and a fork takes over the totals", async () => {
  const store = await scratchStore();
  const parent = await store.create();
  for (const event of [prompt("hello"), usage("r", 7, 0)]) parent.append(event);
  const [child, referrer] = [await parent.subagent("c"), await store.create()];
  const fork = await store.fork(parent.id);
  await referrer.reference(parent.id);
  await referrer.flush();

  const refused = await turnlog(["rm", parent.id, "--yes"], { store: store.dir });
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(`${parent.id} is locked`) });
  await parent.close();

  const [{ holders }] = (await turnlog(["rm", parent.id, "--yes", "--json"], { store: store.dir })).json();
  expect(holders).toEqual([
    { session: fork.id, holds: "copy" },
    { session: referrer.id, holds: "reference" },
    { session: child.id, holds: "subagent" },
  ]);
  expect(await store.sql("select session_id, input_tokens from model_calls")).toEqual([
    { session_id: fork.id, input_tokens: 7 },
  ]);
});

test("by age, it takes only what is known to be old", async () => {
  const store = scratch();
  const old = await writeLog(store, [prompt("old")], { time: Date.now() - 100 * 86_400_000 });
  await writeLog(store, [], { time: Date.now(), parent: { session: old, relation: "subagent" } });
  const kept = [
    await writeLog(store, [prompt("new")], { time: Date.now() }),
    await writeLog(store, [prompt("timeless")], { time: 0 }),
  ];
  expect((await turnlog(["rm", "--yes"], { store })).status).toBe(2);
  await turnlog(["rm", "--older-than", "90d", "--subagents", "--yes"], { store });
  expect(await ids(store)).toEqual(kept);
});

test("running it again after a crash finishes the job, and takes no other session", async () => {
  const store = scratch();
  const kept = await writeLog(store, [prompt("other")]);
  const id = await writeLog(store, [prompt(WORD)], { time: 5000 });
  await ids(store);
  await moveToTrash(new Layout(store), id);

  expect(await turnlog(["rm", "last", "--yes"], { store })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(id),
  });
  expect(filesHolding(store, WORD)).toEqual([]);
  expect(await ids(store)).toEqual([kept]);
});

test("saved heads accept growth, and tell every other change apart", async () => {
  const store = scratch();
  const file = join(scratch(), "heads.json");
  const sessions = {};
  for (const name of ["same", "grown", "cut", "altered", "missing", "removed", "rewritten"]) {
    sessions[name] = await writeLog(store, [prompt("one"), prompt("two")]);
  }
  await turnlog(["verify", "--save", file], { store });
  fs.writeFileSync(file, `\ufeff${fs.readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
  await extendLog(store, sessions.grown, [prompt("three")]);
  expect((await turnlog(["verify", "--against", file], { store })).status).toBe(0);

  const change = (id, edit) => {
    const { log } = new Layout(store).session(id);
    fs.writeFileSync(log, edit(fs.readFileSync(log, "utf8")));
  };
  change(sessions.cut, (text) => text.replace(/[^\n]*\n$/, ""));
  change(sessions.altered, (text) => {
    let sealed = { hash: "" };
    return text.replace('"one"', '"ten"').replace(/(.*),"hash":.*\n/g, (_, body) => {
      sealed = seal(body, sealed.hash);
      return sealed.text;
    });
  });
  change(sessions.rewritten, (text) => text.replace('"one"', '"ten"'));
  fs.rmSync(join(store, "sessions", sessions.missing), { recursive: true });
  await turnlog(["rm", sessions.removed, "--yes"], { store });
  expect((await turnlog(["verify", "--repair"], { store })).status).toBe(0);

  const checked = await turnlog(["verify", "--against", file, "--save", file, "--json"], { store });
  expect(checked.status).toBe(1);
  expect(Object.fromEntries(checked.json().map((report) => [report.against.status, report.session]))).toEqual(
    sessions,
  );
  expect((await turnlog(["verify", "--against", file], { store })).stdout).toContain("2 of 7 saved heads");
  expect((await turnlog(["verify", "--against", "absent"], { store })).stderr).toContain("does not exist");
});
