import fs from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runScript, startTurnlog, turnlog } from "./support/run.ts";
import { scratch, sharedScratch } from "./support/scratch.ts";

async function record(store, events) {
  const { stdout, stderr } = await runScript(
    `import { openStore } from "turnlog";
    const store = await openStore();
    const session = await store.create({ cwd: "/shop" });
    for (const event of ${JSON.stringify(events)}) session.append(event);
    await store.close();
    console.log(session.id);`,
    { store },
  );
  expect(stderr).toBe("");
  return stdout.trim();
}

describe("on the demo's sessions", () => {
  const store = sharedScratch();
  const run = (...args) => turnlog(args, { store });
  let demo: Awaited<ReturnType<typeof turnlog>>;
  beforeAll(async () => {
    demo = await turnlog(["--store", store, "demo"]);
  }, 60_000);

  test("the demo shows what its commands give", async () => {
    expect(demo).toMatchObject({ status: 0, stderr: "" });
    const [, session] = /turnlog replay (\w+) --turn 2/.exec(demo.stdout);
    const [, query] = /turnlog sql "([^"]+)"/.exec(demo.stdout);
    const results = await Promise.all([
      run("replay", session, "--turn", "2"),
      run("sql", query),
      run("audit", "--kind", "shell", "--match", "rm -rf"),
    ]);

    expect(results.map(({ stdout }) => stdout).join()).toMatch(/Denied by policy.*bash +7.*sudo rm -rf/s);
    for (const { stdout } of results) expect(demo.stdout).toContain(stdout);
    expect(fs.readFileSync(join(store, `${session}.html`), "utf8")).toContain("Fix the rounding");
  });

  test("the table of sessions folds subagents, fits, and has ids that resolve", async () => {
    const table = await turnlog(["list"], { store, env: { COLUMNS: "70" } });
    const [, ...rows] = table.stdout.trimEnd().split("\n");

    expect(rows).toHaveLength(3);
    expect(Math.max(...rows.map((row) => row.length))).toBeLessThanOrEqual(70);
    expect((await run("list", "--json")).json()).toHaveLength(4);
    expect((await run("list", "--since", "1d", "--json")).json()).toHaveLength(3);
    expect((await run("outline", rows[0].split(" ")[0])).stdout).toContain("Cart totals are sometimes");
  });

  test("a denied call leads to its prompt, and to what the model had seen", async () => {
    const [call] = (await run("audit", "--outcome", "Denied", "--json")).json();
    expect(call).toMatchObject({ turn: 2, command: expect.stringContaining("--force") });
    expect(call.prompt).toContain("get it onto main");

    const context = await run("replay", call.session_id, "--context", "--at", `${call.seq - 1}`, "--json");
    expect(context.json().at(-1)).toMatchObject({
      role: "tool",
      content: expect.stringContaining("4f1c9ab"),
    });
  });

  test("sql reads stdin and comments, and keeps formulas out of CSV", async () => {
    const input = "\ufeffselect '=1+1' \"@a\", -2 b, '-3.5' c, '-1+1' d, x'ff' e;\r\n";
    expect((await turnlog(["sql", "--csv", "-"], { store, input })).stdout).toBe(
      "'@a,b,c,d,e\n'=1+1,-2,-3.5,'-1+1,ff\n",
    );
    expect((await run("sql", "-- none\nselect 1 where 0", "--json")).json()).toEqual([]);
  });

  const endless = "with recursive n(i) as (select 1 union all select i + 1 from n)";

  test("a closed pipe ends a command quietly", async () => {
    const child = startTurnlog(["sql", "--csv", `${endless} select i from n`], { store });
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await child.finished).toMatchObject({ status: 0, stderr: "" });
  });

  test.each([
    [2, ["list", "--since", "01/02/2026"], "ambiguous"],
    [2, ["list", "--limit", "many"], "whole number"],
    [2, ["export", "last", "--format", "pdf"], "Choose from"],
    [2, ["replay", "last", "--turn", "9"], "no turn 9"],
    [1, ["replay", "nothing"], "No session matches"],
    [1, ["export", "last", "--out", "absent/page.html"], "does not exist"],
    [1, ["sql", "delete from sessions"], "read-only"],
    [1, ["sql", "--timeout", "0.3", `${endless} select count(*) from n`], "time limit"],
  ])("exit %i and one line for %j", async (status, args, message) => {
    const stderr = expect.stringMatching(new RegExp(`^error: .*${message}.*\\n$`));
    expect(await run(...args)).toMatchObject({ status, stdout: "", stderr });
  });

  test("colour can be forced, and NO_COLOR wins", async () => {
    const list = async (env) => (await turnlog(["list"], { store, env })).stdout;
    expect(await list({ FORCE_COLOR: "1" })).toContain("\x1b[");
    expect(await list({ FORCE_COLOR: "1", NO_COLOR: "1" })).not.toContain("\x1b");
  });
});

test("the demo leaves the user's store empty, and an empty store says how to fill it", async () => {
  const store = scratch();
  expect((await turnlog(["demo"], { store })).status).toBe(0);

  const list = await turnlog(["list", "--json"], { store });
  expect(list.json()).toEqual([]);
  expect(list.stderr).toContain("turnlog import");
});

test("no control character from a log reaches any output, and unpriced is not free", async () => {
  const store = scratch();
  const text = "needle \x1b]0;title\x07 \x1b[2J \x9b2J \u202e \r\x7f 中文";
  const id = await record(store, [
    { type: "user.message", data: { content: text } },
    { type: "assistant.message", data: { content: text, model: text } },
    { type: "usage.reported", data: { model: text, tokens: { input: 5, output: 5 } } },
    { type: "tool.call", data: { callId: "c", name: text, args: { [text]: text } } },
    { type: "tool.result", data: { callId: "c", content: text, outcome: "error" } },
  ]);
  const reports = [["list"], ["outline", id], ["replay", id], ["search", "needle"], ["stats"], ["audit"]];
  const query = ["sql", "select text from messages"];
  const commands = [
    ...reports,
    query,
    ["list", "--json"],
    [...query, "--csv"],
    ["export", id, "-f", "markdown"],
  ];

  for (const args of commands) {
    const { status, stdout, stderr } = await turnlog(args, { store });
    expect([status, stdout], args.join(" ")).toEqual([0, expect.stringContaining("needle")]);
    expect(stdout + stderr, args.join(" ")).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
    if (args[0] === "list" || args[0] === "stats") expect(stdout).toContain("unpriced");
  }
  expect((await turnlog([...query, "--json"], { store })).json()[0].text).toBe(text);
});

test("one changed byte in a tool argument fails verify, until a repair", async () => {
  const store = scratch();
  const id = await record(store, [
    { type: "user.message", data: { content: "List the files" } },
    { type: "tool.call", data: { callId: "c", name: "bash", args: { command: "ls -a" } } },
    { type: "tool.result", data: { callId: "c", content: "README" } },
  ]);
  const log = join(store, "sessions", id, "events.jsonl");
  fs.writeFileSync(log, fs.readFileSync(log, "utf8").replace("ls -a", "ls -l"));
  const run = (...args) => turnlog([...args, "--store", store]);

  expect(await run("verify")).toMatchObject({ status: 1, stdout: expect.stringContaining(`${id} seq 2`) });
  expect((await run("list")).stderr).toContain(`warning: Session ${id} is damaged`);
  expect((await run("replay", id)).stdout).toMatch(/Damage at seq 2.*README/s);
  expect((await run("export", id)).status).toBe(1);
  expect(await run("verify", "--repair")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("repaired"),
  });
  expect((await run("verify")).status).toBe(0);
});

test("import names a bad line and exits 1, but a file that is no log leaves 0", async () => {
  const [store, cwd] = [scratch(), scratch()];
  const message = { role: "user", content: "Hello" };
  const line = {
    type: "user",
    sessionId: "s",
    uuid: "u",
    parentUuid: null,
    timestamp: "2026-01-31T09:00:00Z",
    message,
  };
  fs.writeFileSync(join(cwd, "log.jsonl"), `${JSON.stringify(line)}\n{"type":"assi\n`);
  fs.writeFileSync(join(cwd, "other.jsonl"), '{"colour":"red"}\n');

  const damaged = await turnlog(["import", "log.jsonl", "--json"], { store, cwd });
  expect(damaged).toMatchObject({ status: 1, stderr: expect.stringContaining("log.jsonl:2") });
  expect(damaged.json()).toMatchObject({ sessions: 1, lines: { read: 2, stored: 1, malformed: 1 } });

  const other = await turnlog(["import", "other.jsonl"], { store, cwd });
  expect(other).toMatchObject({ status: 0, stderr: expect.stringContaining("other.jsonl") });
});
