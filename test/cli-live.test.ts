import fs from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import {
  fact,
  prompt,
  reply,
  toolCall,
  toolResult,
  turnEnded,
  turnStarted,
  writeLog,
} from "./support/facts.ts";
import { startTurnlog, turnlog } from "./support/run.ts";
import { scratch } from "./support/scratch.ts";

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const turn = (n) => [
  turnStarted(),
  prompt(`ask ${n}`),
  toolCall("c"),
  toolResult("c", "out ".repeat(500)),
  reply(`answer ${n}`),
  turnEnded(),
];
const lastAck = ({ stdout }) => JSON.parse(stdout.trim().split("\n").at(-1));

async function recorded(...events) {
  const store = scratch();
  const { session } = lastAck(await turnlog(["record"], { store, input: lines(...events) }));
  const run = (command, ...args) => turnlog([command, session, ...args], { store });
  const said = async (id = session) => {
    const messages = (await turnlog(["replay", id, "--context", "--json"], { store })).json();
    return messages.filter(({ role }) => role === "user").map(({ content }) => content);
  };
  return { store, session, run, said };
}

test("record takes lines as users save them, and names each bad one", async () => {
  const store = scratch();
  const input = `\ufeff${JSON.stringify(prompt("a"))}\r\n\r\n{oops\n{"type":"tool.call","data":{}}\n[]\n{"type":"unknown"}\n${JSON.stringify(reply("b"))}`;
  const result = await turnlog(["record"], { store, input });

  expect(result.status).toBe(1);
  expect(result.stderr.match(/line \d+/g).slice(-3)).toEqual(["line 4", "line 5", "line 6"]);
  expect(result.stderr).toMatch(/line 3: .*JSON/);
  expect(lastAck(result).seq).toBe(2);
});

test("record acknowledges while input is open, refuses a second writer, and is repaired after a kill", async () => {
  const store = scratch();
  const first = startTurnlog(["record"], { store });
  first.stdin.write(lines(turnStarted(), prompt("go"), toolCall("c")));
  const { session, seq } = JSON.parse(await new Promise((done) => first.stdout.once("data", done)));
  expect(seq).toBe(3);

  const log = join(store, "sessions", session, "events.jsonl");
  const before = fs.readFileSync(log);
  expect(await turnlog(["record", session], { store, input: lines(prompt("me too")) })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("locked"),
  });
  expect(fs.readFileSync(log)).toEqual(before);

  first.kill("SIGKILL");
  await first.finished;
  expect((await turnlog(["record", session], { store })).status).toBe(0);
  const query = "select t.outcome turn, c.outcome call from turns t, tool_calls c";
  expect((await turnlog(["sql", query, "--json"], { store })).json()).toEqual([
    { turn: "interrupted", call: "unknown" },
  ]);
});

test("a turn that is open when input ends goes on in the next record", async () => {
  const { store, session } = await recorded(turnStarted(), prompt("go"), toolCall("c"));
  await turnlog(["record", session], { store, input: lines(toolResult("c"), turnEnded()) });
  const query = "select t.outcome turn, c.outcome call from turns t, tool_calls c";
  expect((await turnlog(["sql", query, "--json"], { store })).json()).toEqual([
    { turn: "completed", call: "ok" },
  ]);
});

test("checkpoint, rewind and fork", async () => {
  const { store, session, run, said } = await recorded(...turn(1));
  await run("checkpoint", "green");
  await turnlog(["record", session], { store, input: lines(...turn(2)) });

  expect(await said((await run("fork")).stdout.trim())).toEqual(["ask 1", "ask 2"]);
  expect(await run("fork", "--at", "3")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Use seq 2 or 4"),
  });
  expect((await run("rewind")).status).toBe(2);
  await run("rewind", "--checkpoint", "green");
  expect(await said()).toEqual(["ask 1"]);
  expect((await run("replay")).stdout).toMatch(/Turn 2.*rewound/);
  expect((await turnlog(["audit", "--json"], { store })).json().map((call) => call.rewound)).toEqual([0, 1]);
});

test("compact, and what it removed", async () => {
  const { run, said } = await recorded(...[1, 2, 3].flatMap(turn));
  expect((await run("compact", "--keep-turns", "1", "--json")).json()).toMatchObject({
    compacted: true,
    removedMessages: 8,
  });
  expect(await said()).toEqual([expect.stringContaining("ask 1"), "ask 3"]);
  expect((await run("replay", "--removed")).stdout).toMatch(
    /Taken out.*8 messages.*answer 2.*Put in.*Summary/s,
  );
  expect((await run("compact")).stdout).toContain("Nothing to compact");
});

test("an imported session takes a title, and is continued only by a fork", async () => {
  const store = scratch();
  const id = await writeLog(store, [prompt("hello"), toolCall("c")], { source: "claude-code" });
  expect((await turnlog(["title", id, "My", "title"], { store })).stdout).toBe("My title\n");
  expect(await turnlog(["record", id], { store, input: lines(prompt("more")) })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("fork"),
  });
  expect((await turnlog(["rewind", id, "--turn", "0"], { store })).status).toBe(1);
  expect((await turnlog(["sql", "select count(*) n from events", "--json"], { store })).json()).toEqual([
    { n: 4 },
  ]);
  expect((await turnlog(["fork", id, "--json"], { store })).json()).toMatchObject({
    parent: id,
    parentSeq: 1,
  });
  expect((await turnlog(["reference", id], { store })).stdout).toMatch(/untrusted.*hello/s);
});

test("replay --speed shows a streamed reply once, and --follow shows what comes later", async () => {
  const chunk = fact("assistant.chunk", { deltas: ["Hel", "lo\nthere"], offsets: [0, 30] });
  const { store, session, run } = await recorded(prompt("hi"), chunk, reply("Hello\nthere"));
  expect((await run("replay", "--speed", "2")).stdout.match(/│ Hello\n {2}│ there/g)).toHaveLength(1);

  const follower = startTurnlog(["replay", session, "--follow"], { store });
  let shown = "";
  follower.stdout.on("data", (piece) => {
    shown += piece;
  });
  try {
    await vi.waitFor(() => expect(shown).toContain("there"), 20_000);
    await turnlog(["record", session], { store, input: lines(prompt("and later")) });
    await vi.waitFor(() => expect(shown).toContain("and later"), 20_000);
  } finally {
    follower.kill();
  }
});
