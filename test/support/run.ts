import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { makeFolder, removeFolder } from "./scratch.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const bin = join(root, "bin/turnlog.js");

export interface RunOptions {
  /** Becomes TURNLOG_HOME. */
  store?: string;
  input?: string | Buffer;
  env?: Record<string, string | undefined>;
  cwd?: string;
}

export interface Result {
  status: number | null;
  stdout: string;
  stderr: string;
  /** Parses stdout. */
  json(): ReturnType<typeof JSON.parse>;
}

/** A running child, whose stdin is open unless `input` was given. */
export type Child = ChildProcessWithoutNullStreams & { finished: Promise<Result> };

/** Runs the built command line to its end. */
export function turnlog(args: string[], options: RunOptions = {}): Promise<Result> {
  return startTurnlog(args, { input: "", ...options }).finished;
}

export function startTurnlog(args: string[], options: RunOptions = {}): Child {
  return start(process.execPath, [bin, ...args], options);
}

/** Runs a module that can import "turnlog", the built library, to its end. */
export function runScript(source: string, options: RunOptions = {}): Promise<Result> {
  return startScript(source, { input: "", ...options }).finished;
}

export function startScript(source: string, options: RunOptions = {}): Child {
  const project = makeFolder();
  fs.mkdirSync(join(project, "node_modules"));
  fs.symlinkSync(root, join(project, "node_modules/turnlog"), "junction");
  for (const peer of ["ai", "zod", "@langchain", "@openai", "@opentelemetry"]) {
    fs.symlinkSync(join(root, "node_modules", peer), join(project, "node_modules", peer), "junction");
  }
  fs.writeFileSync(join(project, "script.mjs"), source);

  const child = start(process.execPath, [join(project, "script.mjs")], options);
  child.on("close", () => removeFolder(project));
  return child;
}

/** Starts a program in an empty home folder of its own, so that it cannot find anyone's real logs or store. */
export function start(command: string, args: string[], { store, input, env, cwd }: RunOptions = {}): Child {
  const home = makeFolder();
  const child = spawn(command, args, {
    cwd: cwd ?? home,
    env: { ...isolatedEnv(home), TURNLOG_HOME: store, ...env },
  });

  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on("data", (chunk) => stdout.push(chunk));
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  // A child may exit without reading its input.
  child.stdin.on("error", () => undefined);
  if (input !== undefined) child.stdin.end(input);

  const finished = new Promise<Result>((done, fail) => {
    child.on("error", fail);
    child.on("close", (status) => {
      removeFolder(home);
      const text = Buffer.concat(stdout).toString();
      done({ status, stdout: text, stderr: Buffer.concat(stderr).toString(), json: () => JSON.parse(text) });
    });
  });
  return Object.assign(child, { finished });
}

/** Inherits next to nothing: CLAUDE_CONFIG_DIR, XDG_DATA_HOME and their like then default to places in `home`. */
function isolatedEnv(home: string): NodeJS.ProcessEnv {
  const { PATH, SystemRoot } = process.env;
  return { PATH, SystemRoot, HOME: home, USERPROFILE: home, TMPDIR: home, TZ: "UTC" };
}
