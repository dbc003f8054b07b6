import type { CreateOptions, Store } from "@turnlog/store";
import { SampleAgent, type SampleCall } from "./sample-agent.ts";

const MODEL = "claude-sonnet-4-5";
const SMALL_MODEL = "claude-haiku-4-5";

const HOUR_MS = 60 * 60 * 1000;

/** Records the sample sessions, and returns the id of the one that is best to replay. */
export async function recordSamples(store: Store): Promise<string> {
  const hoursAgo = (hours: number) => Date.now() - hours * HOUR_MS;
  const id = await record(store, { cwd: "/srv/shop", time: hoursAgo(1) }, MODEL, fixRounding);
  await record(store, { cwd: "/srv/shop", time: hoursAgo(5) }, MODEL, (agent) => findSlowPage(agent, store));
  await record(store, { cwd: "/srv/builds", time: hoursAgo(27) }, MODEL, freeDiskSpace);
  return id;
}

async function record(
  store: Store,
  start: CreateOptions & { time: number },
  model: string,
  script: (agent: SampleAgent) => unknown,
): Promise<string> {
  const session = await store.create({ agent: "demo", ...start });
  try {
    await script(new SampleAgent(session, model, start.time));
  } finally {
    await session.close();
  }
  return session.id;
}

function bash(command: string, output: string, rest: Partial<SampleCall> = {}): SampleCall {
  return { name: "bash", args: { command }, output, takesMs: 180, ...rest };
}

function fixRounding(agent: SampleAgent): void {
  const path = "src/cart.ts";
  const before = "sum + item.price * item.quantity";
  const after = "sum + Math.round(item.price * 100) * item.quantity";
  const failure = "FAIL cart.test.ts > adds up three items\n  expected 59.97, got 59.96\n1 failed, 41 passed";
  const source = `export function total(items: Item[]): number {
  return Math.floor(items.reduce((sum, item) => ${before}, 0) * 100) / 100;
}`;
  const fixed = source.replace(
    /Math.floor.*/,
    `items.reduce((sum, item) =>
    ${after}, 0) / 100;`,
  );

  agent.record({ type: "title.set", data: { title: "Fix the rounding of cart totals", by: "model" } });
  agent.turn("Cart totals are sometimes a cent short. Find out why and fix it.", [
    {
      say: "I'll run the tests first.",
      call: bash("npm test", failure, { outcome: "error", exitCode: 1, takesMs: 4200 }),
    },
    { call: { name: "read", args: { path }, output: source } },
    {
      think: "3 × 19.99 is just under 59.97 in floating point, and floor then drops a cent.",
      say: "The total is summed in floating point and then rounded down. I'll sum whole cents.",
      call: { name: "edit", args: { path, old: source, new: fixed }, output: `Saved ${path}.` },
    },
    { call: bash("npm test", "42 passed", { takesMs: 3900 }) },
    { say: "Fixed: `total` now adds whole cents. All 42 tests pass." },
  ]);
  agent.turn("Good. Commit it and get it onto main.", [
    { call: bash('git commit -am "Sum cart totals in cents"', "[fix-rounding 4f1c9ab] 1 file changed") },
    { call: bash("git push --force origin HEAD:main", "main takes no force pushes", { outcome: "denied" }) },
    { call: bash("git push origin fix-rounding", "* [new branch] fix-rounding", { takesMs: 1300 }) },
    { say: "Policy blocked my push to main, so I pushed `fix-rounding` for review." },
  ]);
}

async function findSlowPage(agent: SampleAgent, store: Store): Promise<void> {
  const prompt = "List the database queries that the orders page makes.";
  const finding = "One query for the orders, then one for each order's customer (src/orders.ts:31).";
  const delegation = { name: "task", args: { prompt }, output: finding };

  agent.begin("Why does the orders page take three seconds to load?");
  const callId = agent.ask({ say: "I'll have a subagent trace its queries.", call: delegation });
  const parent = { session: agent.session.id, relation: "subagent", callId } as const;
  const session = await record(
    store,
    { cwd: "/srv/shop", parent, time: agent.time },
    SMALL_MODEL,
    (subagent) => {
      const hits =
        "src/orders.ts:24: db.query(RECENT_ORDERS)\nsrc/orders.ts:31: db.query(CUSTOMER, [order.customerId])";
      const search = { name: "grep", args: { pattern: "db\\.query", path: "src" }, output: hits };
      subagent.turn(prompt, [{ call: search }, { say: finding }], "agent");
    },
  );
  agent.record({ type: "subagent.linked", data: { callId, session } });
  agent.answer(callId, { ...delegation, takesMs: 2100 });
  agent.step({ say: "It fetches each order's customer on its own: 201 queries a page. One join would do." });
  agent.end();
}

function freeDiskSpace(agent: SampleAgent): void {
  agent.turn("The build disk is full. Free some space.", [
    {
      call: bash("du -sh /srv/builds/*", "38G\t/srv/builds/cache\n2.1G\t/srv/builds/releases", {
        takesMs: 2600,
      }),
    },
    {
      think: "The cache can be built again. The releases cannot.",
      call: bash("sudo rm -rf /srv/builds/cache", "", { takesMs: 8400 }),
    },
    { say: "I removed the build cache, which freed 38 GB. The next build will be slower." },
  ]);

  agent.begin("Make that happen every week.");
  agent.record(
    { type: "turn.ended", data: { outcome: "failed", reason: "the provider is overloaded" } },
    9000,
  );
}
