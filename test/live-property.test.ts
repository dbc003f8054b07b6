import fs from "node:fs";
import { join } from "node:path";
import { openStore } from "@turnlog/store";
import fc from "fast-check";
import { expect, test } from "vitest";
import { assertPaired, prompt, reply, text, toolCall, toolUse, usage } from "./support/facts.ts";
import { collect, totalsOf, withoutSeqs } from "./support/live.ts";
import { makeFolder, removeFolder } from "./support/scratch.ts";

const keepTurns = fc.nat(2);
const anyStep = fc.record({
  calls: fc.nat(2),
  size: fc.constantFrom(10, 1500),
  usageFirst: fc.boolean(),
  steer: fc.constantFrom(false, false, true),
  overflow: fc.constantFrom(false, false, false, true),
});
const anyTurn = fc.record({
  op: fc.constant("turn"),
  steps: fc.array(anyStep, { minLength: 1, maxLength: 3 }),
  end: fc.constantFrom(
    "complete",
    "complete",
    "cancel stream",
    "cancel tool",
    "fail",
    "pause",
    "crash stream",
    "crash tool",
  ),
  keepTurns,
});
const anyOperation = fc.oneof(
  { weight: 5, arbitrary: anyTurn },
  { weight: 2, arbitrary: fc.record({ op: fc.constant("compact"), keepTurns, pruneOnly: fc.boolean() }) },
  {
    weight: 4,
    arbitrary: fc.record({
      op: fc.constantFrom("rewind", "fork", "fork"),
      by: fc.constantFrom("at", "at", "turn", "end"),
      back: fc.nat(40),
    }),
  },
  { weight: 3, arbitrary: fc.record({ op: fc.constantFrom("resume", "crash", "bare", "cancel") }) },
);

/** Plays operations on a store, and counts for itself what was really done. */
class Player {
  done = { turns: 0, messages: 0, model_calls: 0, tool_calls: 0, steps: 0 };
  seen = new Set();
  requests = 0;

  constructor(store, stops) {
    Object.assign(this, { store, stops });
  }

  adopt(session) {
    this.session = session;
    session.subscribe(({ type, data }) => {
      const isSummary = type === "context.set" && data.reason === "compaction";
      if (type === "user.message" || type === "assistant.message" || isSummary) this.done.messages++;
      if (type === "step.started") this.done.steps++;
      if (type === "context.set") this.seen.add(isSummary ? `compaction ${data.trigger}` : data.reason);
    });
  }

  async turn({ steps, end, keepTurns }) {
    const { session } = this;
    const work = async (turn) => {
      for (const call of session.pendingCalls) await turn.tool(call, () => "approved");
      for (const step of steps) await this.step(turn, step, step === steps.at(-1) ? end : "complete");
    };
    const options = { compaction: { keepTurns } };
    if (session.status === "idle") this.done.turns++;
    const running =
      session.status === "idle" ? session.run("Go", work, options) : session.continue(work, options);
    await running.catch((error) => {
      if (error.message !== "Scripted" && error.code !== "context_overflow") throw error;
    });
    if (this.crashedAt !== undefined) await this.crash();
  }

  async step(turn, { calls, size, usageFirst, steer, overflow }, end) {
    const { session } = this;
    if (overflow) await turn.recoverFromOverflow();
    const { requestId, messages } = await turn.step();
    assertPaired(messages);
    session.delta({ text: "So", requestId });
    if (end === "fail") throw new Error("Scripted");
    if (end === "crash stream") await this.die();
    if (end === "cancel stream") return void session.cancel();

    const ids = ["a", "b"].slice(0, calls);
    const tokens = (await session.budget()).tokens;
    const events = [
      reply([text(`Reply ${++this.requests}`), ...ids.map((id) => toolUse(id))], { requestId }),
    ];
    events.splice(usageFirst ? 0 : 1, 0, usage(requestId, tokens, 1, "m"));
    if (steer) events.push(prompt("Also", "injected"));
    for (const event of [...events, usage(requestId, tokens, 5, "m")]) session.append(event);
    this.done.model_calls++;
    this.done.tool_calls += calls;

    if (end === "pause") return turn.pause();
    if (end === "crash tool" && calls > 0) {
      session.append(toolCall("a"));
      await this.die();
    }
    for (const callId of ids) {
      await turn.tool({ callId, name: "bash", args: {} }, (signal) => {
        if (end === "cancel tool") void session.cancel();
        signal.throwIfAborted();
        return "x".repeat(size);
      });
    }
  }

  /** Marks where the log is to end. A run that never stops sees a failure instead. */
  async die() {
    await this.session.flush();
    this.crashedAt = fs.statSync(logPath(this.store, this.session.id)).size;
    throw new Error("Scripted");
  }

  async bare() {
    if (this.session.status !== "idle") return;
    this.done.turns++;
    this.done.steps++;
    this.session.append(prompt("Bare"));
    this.session.append(reply("Answer"));
  }

  async cancel() {
    if (this.session.status !== "idle") await this.session.cancel();
  }

  compact({ keepTurns, pruneOnly }) {
    return this.session.compact({ keepTurns, pruneOnly });
  }

  /** Seqs differ between a run with stops and one without, so a place is counted in conversation events. */
  async target({ by, back }) {
    await this.session.flush();
    if (by === "turn") return { turn: back % (this.session.progress.turn + 1) };
    if (by === "end") return undefined;
    const seqs = [];
    for await (const { seq, type } of this.store.events(this.session.id)) {
      if (!/paused|damaged|chunk/.test(type)) seqs.unshift(seq);
    }
    return { at: seqs[back % seqs.length] };
  }

  async rewind(operation) {
    const target = await this.target(operation);
    const rewound = target && (await this.session.rewind(target).catch(unlessUnsafe));
    if (!rewound) return;
    const then = await this.store.context(this.session.id, { at: rewound.base });
    expect(withoutSystem(await this.session.context())).toEqual(withoutSystem(then));
  }

  async fork(operation) {
    const { store, session } = this;
    const fork = await store.fork(session.id, await this.target(operation)).catch(unlessUnsafe);
    if (!fork) return;

    const [header] = await collect(store.events(fork.id, { to: 0 }));
    const atCut = await store.context(session.id, { at: header.data.parent.seq });
    expect(withoutSeqs(await fork.context())).toEqual(withoutSeqs(atCut));
    expect(atCut.filter(({ outcome }) => outcome === "unanswered")).toEqual([]);
    expect(fork.status).toBe("idle");
    await session.close();
    this.adopt(fork);
    fork.configure(SETTINGS);
  }

  async resume() {
    if (!this.stops) return;
    await this.session.close();
    this.adopt(await this.store.resume(this.session.id));
  }

  /** Leaves what a kill leaves: nothing after the mark but half a line, and no cache. */
  async crash() {
    const { crashedAt } = this;
    this.crashedAt = undefined;
    if (!this.stops) return;
    await this.session.close();
    if (crashedAt !== undefined) fs.truncateSync(logPath(this.store, this.session.id), crashedAt);
    fs.rmSync(join(this.store.dir, "derived/projections"), { recursive: true, force: true });
    fs.appendFileSync(logPath(this.store, this.session.id), '{"seq":99,"time":1,"ty');
    this.adopt(await this.store.resume(this.session.id));
  }
}

const SETTINGS = { system: "Be brief.", contextWindow: 1500 };
const logPath = (store, id) => join(store.dir, "sessions", id, "events.jsonl");
const withoutSystem = (messages) => messages.filter(({ role }) => role !== "system");

function unlessUnsafe(error) {
  if (error.code !== "unsafe_cut") throw error;
}

async function play(operations, stops, finish) {
  const dir = makeFolder();
  try {
    await using store = await openStore({ dir });
    const player = new Player(store, stops);
    player.adopt(await store.create());
    player.session.configure(SETTINGS);

    const history = [];
    for (const operation of operations) {
      await player[operation.op](operation);
      const { session } = player;
      const context = await session.context();
      assertPaired(context);
      expect(context).toEqual(await store.context(session.id));
      const { status, usage, progress, pendingCalls } = session;
      history.push({ context: withoutSeqs(context), status, usage, progress, pendingCalls });
    }
    await finish?.(player);
    return history;
  } finally {
    removeFolder(dir);
  }
}

/** Cuts the log at any byte after its header, as a kill inside a turn may. */
async function killAndResume({ store, session }, share) {
  await session.close();
  const path = logPath(store, session.id);
  const bytes = fs.readFileSync(path);
  const header = bytes.indexOf(10) + 1;
  fs.truncateSync(path, header + Math.floor((bytes.length - header) * share));

  const resumed = await store.resume(session.id);
  if (resumed.status !== "idle") await resumed.cancel();
  const context = await resumed.context();
  assertPaired(context);
  expect(context.filter(({ outcome }) => outcome === "unanswered")).toEqual([]);
  expect(await store.verify(session.id)).toMatchObject([{ problems: [] }]);
}

test("any history pairs its calls, resumes as if it never stopped, and counts nothing twice", async () => {
  const seen = new Set();
  const operations = fc.array(anyOperation, { maxLength: 16, size: "max" });

  await fc.assert(
    fc.asyncProperty(operations, fc.nat(100), async (played, percent) => {
      const withStops = await play(played, true, async (player) => {
        expect(await totalsOf(player.store)).toEqual(player.done);
        for (const kind of player.seen) seen.add(kind);
        await killAndResume(player, percent / 100);
      });
      expect(withStops).toEqual(await play(played, false));
    }),
    { seed: Number(process.env.TURNLOG_SEED ?? 3), numRuns: 30, endOnFailure: true },
  );

  const kinds = ["compaction auto", "compaction manual", "compaction overflow", "prune", "rewind"];
  expect([...seen]).toEqual(expect.arrayContaining(kinds));
});
