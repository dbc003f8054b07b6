import { execFile } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { writeClaudeCodeLogs } from "../bench/claude-code-logs.js";
import { root, start } from "./support/run.ts";
import { scratch, sharedScratch } from "./support/scratch.ts";

const timeout = 600_000;

const shared = sharedScratch();
const checkout = join(shared, "checkout");
const prebuilds = join(shared, "prebuilds");
const logs = join(shared, "logs");
const written = writeClaudeCodeLogs(logs, { bytes: 100_000 });

const CONSUMER = `import { openStore } from "turnlog";

const store = await openStore({ dir: "recorded" });
const session = await store.create({ cwd: "/project" });
session.append({ type: "user.message", data: { content: "Fix the build" } });
await session.close();
console.log((await store.context(session.id))[0]?.content);
await store.close();

// @ts-expect-error: if the declarations were lost, this would pass as \`any\`.
export const wrong = () => session.append({ type: "user.message", data: { content: 5 } });
`;

beforeAll(async () => {
  await copyCheckout();
  await packCompiledSqlite();
});

describe("a new checkout", () => {
  test("installs, builds and runs the demo with npm start", { timeout }, async () => {
    expect(await tool(checkout, "npm", "start", "--", "--version")).toMatch(/^\d+\.\d+\.\d+\n$/);
    expect(await isolated(checkout, "npm", "start")).toContain("turnlog replay");
  });

  test("takes paths from where npm start was typed, and keeps stdout clean", { timeout }, async () => {
    const docs = join(checkout, "docs");
    const receipt = await tool(
      docs,
      "npm",
      "start",
      "--",
      "import",
      "../../logs",
      "--store",
      "../../store",
      "--json",
    );
    expect(JSON.parse(receipt).lines.read).toBe(written.lines);
    expect(fs.readdirSync(join(shared, "store/sessions"))).toHaveLength(written.files);
  });
});

test.for([
  [
    "npm pack",
    async () => join(shared, (await tool(checkout, "npm", "pack", "--pack-destination", shared)).trim()),
  ],
  ["a git URL", async () => `git+${pathToFileURL(checkout)}`],
] as const)("installed from %s, the command and the typed library work", { timeout }, async ([, locate]) => {
  const project = scratch();
  fs.writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  await tool(project, "npm", "install", "--prefer-offline", "--no-audit", await locate());

  const npx = (...args: string[]) =>
    isolated(project, "npx", "--no", "turnlog", ...args, "--store", "imported");
  await npx("import", logs);
  const rows = await npx("sql", "select count(*) calls from tool_calls", "--json");
  expect(JSON.parse(rows)).toEqual([{ calls: written.calls }]);

  fs.writeFileSync(join(project, "consumer.ts"), CONSUMER);
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  await tool(
    project,
    process.execPath,
    tsc,
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "consumer.ts",
  );
  expect(await isolated(project, process.execPath, "consumer.js")).toBe("Fix the build\n");
});

/** Runs a tool with the user's own settings and caches, which an install needs to reach its registry. */
async function tool(cwd: string, command: string, ...args: string[]): Promise<string> {
  const isOfThisRun = (name: string) =>
    /^(npm_(?!config_)|npm_config_(local_prefix|loglevel)$|NODE_ENV$)/.test(name);
  const inherited = Object.entries(process.env).filter(([name]) => !isOfThisRun(name));
  const env = { ...Object.fromEntries(inherited), npm_config_better_sqlite3_local_prebuilds: prebuilds };
  try {
    return (await promisify(execFile)(command, args, { cwd, env })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

async function isolated(cwd: string, command: string, ...args: string[]): Promise<string> {
  const env = { npm_config_update_notifier: "false" };
  const { status, stdout, stderr } = await start(command, args, { cwd, env, input: "" }).finished;
  expect(status, stderr).toBe(0);
  return stdout;
}

/** The work tree as it would be committed, in a repository of its own: packing empties `dist`. */
async function copyCheckout(): Promise<void> {
  fs.mkdirSync(checkout);
  await tool(checkout, "git", "init");
  await tool(checkout, "git", "--work-tree", root, "add", "--all");
  const author = [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "-c",
    "commit.gpgsign=false",
  ];
  await tool(checkout, "git", ...author, "commit", "--no-verify", "--message", "Copy");
  await tool(checkout, "git", "checkout", "--", ".");
}

/** better-sqlite3 takes a binary from such an archive, which saves minutes of compiling for each install. */
async function packCompiledSqlite(): Promise<void> {
  const sqlite = join(root, "node_modules/better-sqlite3");
  const { version } = JSON.parse(fs.readFileSync(join(sqlite, "package.json"), "utf8"));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  fs.mkdirSync(prebuilds);
  await tool(sqlite, "tar", "-czf", join(prebuilds, `${name}.tar.gz`), "build/Release/better_sqlite3.node");
}
