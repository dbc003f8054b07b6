import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { TurnlogError } from "@turnlog/events";
import { childProgram, type Reply, type Request } from "./child-program.ts";

/** A child process that answers one query at a time. While it idles, it keeps no program from ending. */
export class QueryProcess {
  readonly #child: ChildProcess;
  readonly #ended = new AbortController();

  constructor() {
    const driver = createRequire(import.meta.url).resolve("better-sqlite3");
    const program = `(${childProgram})(require, ${JSON.stringify(driver)})`;
    this.#child = spawn(process.execPath, ["--input-type=commonjs", "--eval", program], {
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
      env: { ...process.env, NODE_OPTIONS: "" },
    });

    const end = (cause: unknown): void => {
      const message = "The query's process ended, perhaps for lack of memory. Ask for less.";
      this.#ended.abort(new TurnlogError("sql_failed", message, { cause }));
    };
    this.#child.on("exit", end).on("error", end).unref();
    this.#child.channel?.unref();
  }

  get isAlive(): boolean {
    return !this.#ended.signal.aborted;
  }

  /** The reply, unless one of `signals` aborts first: then its reason is thrown. */
  async ask(request: Request, signals: AbortSignal[]): Promise<Reply> {
    const signal = AbortSignal.any([this.#ended.signal, ...signals]);
    this.#child.channel?.ref();
    try {
      signal.throwIfAborted();
      this.#child.send(request);
      const [reply] = await once(this.#child, "message", { signal });
      return reply;
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      this.#child.channel?.unref();
    }
  }

  kill(): void {
    this.#child.kill("SIGKILL");
  }
}
