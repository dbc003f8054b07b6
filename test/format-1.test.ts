// fixtures/format-1 is a store that the first release wrote. Never change it: every release must open it as it is.
import fs from "node:fs";
import { join } from "node:path";
import { seal } from "@turnlog/log";
import { expect, test } from "vitest";
import { scratchStore } from "./support/facts.ts";
import { root, turnlog } from "./support/run.ts";

const TYPES = `assistant.chunk assistant.message checkpoint.created context.set log.damaged reference.added
  session.configured session.started source.captured source.damaged step.started subagent.linked title.set tool.call
  tool.decision tool.result turn.ended turn.paused turn.started usage.reported user.message x.score`.split(
  /\s+/,
);

async function opened() {
  const store = await scratchStore();
  fs.cpSync(join(root, "test/fixtures/format-1"), store.dir, { recursive: true });
  const column = async (query) => (await store.sql(query)).map((row) => Object.values(row).join(" "));
  const [id] = await column("select id from sessions where title = 'Sample'");
  return { store, column, id };
}

test("it verifies, holds every event type, and gives its answers", async () => {
  const { store, column, id } = await opened();
  expect((await store.verify()).map(({ problems, unknownEvents }) => [problems, unknownEvents])).toEqual(
    Array(4).fill([[], 0]),
  );
  expect(await column("select distinct type from events order by 1")).toEqual(TYPES);

  expect(
    await column(
      "select sum(input_tokens), sum(output_tokens), sum(cache_read_tokens), sum(cache_write_tokens) from model_calls",
    ),
  ).toEqual(["1010 120 300 4000"]);
  expect(
    await column("select command, outcome, decided_by, result_chars from tool_calls order by seq"),
  ).toEqual(["make ok policy 42000", "deploy unanswered  "]);
  expect(await column(`select outcome, rewound from turns where session_id = '${id}'`)).toEqual([
    "completed 0",
    "completed 1",
    "completed 0",
    " 0",
  ]);
  expect(await column("select count(*) from turns")).toEqual(["6"]);
  expect(await column("select text from messages where origin = 'agent'")).toEqual([
    expect.stringMatching(/^Log in with \[REDACTED/),
  ]);
  expect(await store.search("数据")).toHaveLength(1);

  expect(await store.context(id, { turn: 1 })).toMatchObject([
    { role: "system", content: "Be brief." },
    { role: "user", content: "First: line\u2028break, NUL \0 and half \ud83d" },
    {
      role: "assistant",
      content: [{ signature: "c2ln" }, { text: "Running" }, { data: { a: 1 } }, { callId: "c1" }],
    },
    { role: "tool", content: "built ".repeat(7000) },
  ]);
  const [fork] = await column("select id from sessions where relation = 'fork'");
  const said = async (session) => (await store.context(session)).map(({ content }) => content);
  expect((await said(id)).slice(0, 5)).toEqual(await said(fork));
  expect((await turnlog(["export", "11111111", "--format", "source"], { store: store.dir })).stdout).toMatch(
    /question"}}\n{broken\n/,
  );
});

test("its paused turn goes on, and its idempotency key still holds", async () => {
  const { store, column, id } = await opened();
  const session = await store.resume(id);
  expect(session.append({ type: "x.score", data: {}, idempotencyKey: "score" }).seq).toBeLessThan(
    session.seq,
  );
  await session.continue((turn) => turn.tool(session.pendingCalls[0], () => "deployed"));
  expect(await column("select outcome from tool_calls")).toEqual(["ok", "ok"]);
});

test("a session of a newer format is refused by name, and holds up no other", async () => {
  const { store, id } = await opened();
  const header = '{"seq":0,"time":0,"type":"session.started","data":{"format":2,"logId":"x"}';
  fs.writeFileSync(join(store.dir, "sessions", id, "events.jsonl"), seal(header, "").text);

  await expect(store.resume(id)).rejects.toMatchObject({
    code: "format_too_new",
    message: expect.stringContaining(`${id} is in format 2`),
  });
  expect(await turnlog(["search", "数据"], { store: store.dir })).toMatchObject({
    stdout: expect.stringContaining("question"),
    stderr: expect.stringContaining("format 2"),
  });
});
