import {
  type Assignment,
  type Command,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
} from "unbash";
import { resolvePath } from "../paths.ts";
import { Options } from "./options.ts";
import { innerOf, SHELLS } from "./wrappers.ts";

/** One program that a script runs. A wrapper such as `sudo` is one, and what it runs is another. */
export interface Invocation {
  /** In lower case, without its folder or `.exe`. Empty for a redirection that stands alone. */
  program: string;
  args: string[];
  /** The variables that are set for it, as `NAME=value`. */
  environment: string[];
  folder: string | undefined;
  /** The text of a here-document, or of an `echo` that is piped in. */
  input?: string;
  /** The files of its redirections. */
  reads: string[];
  writes: string[];
  /** Whether the code that it runs comes from the network. */
  runsDownload?: boolean;
}

export interface Script {
  invocations: Invocation[];
  /** Why the script was understood only in part. */
  problem?: string;
}

interface Input {
  text?: string;
  isDownload?: boolean;
}

type Surroundings = Pick<Invocation, "environment" | "reads" | "writes">;

const LONGEST_SCRIPT = 1_000_000;
/** The parser takes more than linear time over thousands of these that are left open. */
const OPENERS = /[$<>]\(|<</g;
const MOST_OPENERS = 2000;
const LONGEST_VARIABLE = 300;
const MOST_EXPORTS = 20;
const DEEPEST = 16;
const DOWNLOADERS = /^(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** Every program that shell source would run, on any of its branches. Nothing is executed. */
export function readScript(source: string, folder?: string): Script {
  if (source.length > LONGEST_SCRIPT) return { invocations: [], problem: "over 1,000,000 characters" };

  if ((source.match(OPENERS)?.length ?? 0) > MOST_OPENERS) {
    return { invocations: [], problem: "over 2,000 substitutions and here-documents" };
  }

  const reader = new ScriptReader(source.length, folder);
  try {
    reader.read(source, {});
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    reader.problem = "nested too deeply";
  }
  return { invocations: reader.invocations, problem: reader.problem };
}

class ScriptReader {
  readonly invocations: Invocation[] = [];
  problem: string | undefined;
  readonly #variables = new Map<string, string>();
  /** The words that stand for something downloaded: substitutions, and the names of saved files. */
  readonly #downloaded = new Set<string>();
  #downloads = 0;
  #exported: string[] = [];
  #folder: string | undefined;
  #depth = 0;
  /** Characters left to parse. Scripts within scripts are parsed again, which must not multiply. */
  #budget: number;

  constructor(length: number, folder: string | undefined) {
    this.#budget = 4 * length + 20_000;
    this.#folder = folder;
  }

  read(source: string, input: Input): void {
    this.#visit(parse(source), input);
  }

  #spend(characters: number): void {
    this.#budget -= characters;
    if (this.#budget < 0) throw new RangeError("The script is nested too deeply.");
  }

  #visit(node: SyntaxNode, input: Input): void {
    const folder = this.#folder;
    const downloads = this.#downloads;
    if (node.type === "Script") {
      this.problem ??= node.errors?.[0]?.message;
      this.#spend(node.end - node.pos);
    }

    if (node.type === "Pipeline") this.#pipeline(node.commands, input);
    else forEachChild(node, (child) => this.#visit(child, { isDownload: input.isDownload }));

    if (node.type === "Command") this.#command(node, input);
    if (node.type === "Redirected") this.#run([""], { environment: [], ...this.#files(node.redirects) }, {});
    if (node.type === "Subshell" || node.type === "CommandExpansion") this.#folder = folder;
    if (node.type === "Word" && this.#downloads > downloads && /^(\$\(|<\(|`)/.test(node.value)) {
      this.#downloaded.add(node.value);
    }
  }

  #assign({ name, value }: Assignment): void {
    const text = value.type === "Word" ? this.#expand(value) : undefined;
    if (text === undefined || text.length > LONGEST_VARIABLE) this.#variables.delete(name);
    else this.#variables.set(name, text);
  }

  #pipeline(stages: readonly SyntaxNode[], first: Input): void {
    const downloads = this.#downloads;
    let input = first;
    for (const stage of stages) {
      const count = this.invocations.length;
      this.#visit(stage, input);
      const last = this.invocations.length > count ? this.invocations.at(-1) : undefined;
      input = { text: last && outputOf(last), isDownload: first.isDownload || this.#downloads > downloads };
    }
  }

  #command(node: Command, piped: Input): void {
    const assigned = node.prefix.flatMap((item) => (item.type === "Assignment" ? [item.text] : []));
    const args = node.args.map((arg) => (arg.type === "Word" ? this.#expand(arg) : arg.text));
    const files = this.#files(node.redirects);
    // What is assigned before a program's name holds for that program alone.
    for (const item of node.name ? node.args : node.prefix)
      if (item.type === "Assignment") this.#assign(item);

    let input = piped;
    for (const redirect of node.redirects) {
      if (redirect.type === "HereDoc") input = { text: redirect.body.text };
      else if (redirect.type === "HereString" || redirect.operator === "<") {
        const value = redirect.target?.value ?? "";
        const text = redirect.type === "HereString" ? value : undefined;
        input = { text, isDownload: this.#downloaded.has(value) };
      }
    }
    this.#run(
      [node.name ? this.#expand(node.name) : "", ...args],
      { environment: assigned.concat(this.#exported), ...files },
      input,
    );
  }

  #run(words: string[], surroundings: Surroundings, input: Input): void {
    const start = words.findIndex((word) => !ASSIGNMENT.test(word));
    if (start < 0) return;
    const name = words[start] ?? "";
    const program = programName(name);
    const args = words.slice(start + 1);
    const environment = surroundings.environment.concat(words.slice(0, start));
    const invocation: Invocation = { ...surroundings, program, args, environment, folder: this.#folder };
    invocation.input = input.text;
    this.invocations.push(invocation);

    if (program === "cd" || program === "pushd") this.#changeFolder(args);
    if (program === "export") this.#exported = this.#exported.concat(args).slice(-MOST_EXPORTS);
    if (program === "popd") this.#folder = undefined;
    if (DOWNLOADERS.test(program)) this.#download(invocation);

    const { commands = [], script, file } = innerOf(program, args);
    const code = script ?? file ?? (name.includes("/") ? name : "");
    invocation.runsDownload =
      file === "-" ? input.isDownload : this.#downloaded.has(code.replace(/^\.\//, ""));

    if (this.#depth >= DEEPEST) {
      this.problem = "nested too deeply";
      return;
    }
    this.#depth++;
    const folder = this.#folder;
    // `find` may run any number of commands, which must not each take a copy of what surrounds it.
    const isOnly = commands.length === 1;
    for (const command of commands) {
      this.#run(
        command,
        { environment: isOnly ? environment : [], reads: [], writes: [] },
        isOnly ? input : {},
      );
    }
    if (script !== undefined) this.read(script, { isDownload: input.isDownload });
    else if (file === "-" && SHELLS.test(program) && input.text) this.read(input.text, {});
    this.#folder = folder;
    this.#depth--;
  }

  #changeFolder(args: string[]): void {
    const [target = "~"] = new Options(args).operands;
    this.#folder = target === "-" ? undefined : resolvePath(target, this.#folder);
  }

  #download({ program, args, writes }: Invocation): void {
    this.#downloads++;
    const output = program === "curl" ? "-o --output" : "-O --output-document";
    const options = new Options(args, output);
    const saved = options.values(output).concat(writes);
    const keepsName = program === "curl" ? options.has("-O --remote-name") : saved.length === 0;
    const named = keepsName ? options.operands.filter((operand) => operand.includes("://")) : [];
    for (const file of saved.concat(named.map((url) => url.slice(url.lastIndexOf("/") + 1)))) {
      if (file !== "") this.#downloaded.add(file.replace(/^\.\//, ""));
    }
  }

  #files(redirects: readonly Redirection[]): Pick<Invocation, "reads" | "writes"> {
    const reads: string[] = [];
    const writes: string[] = [];
    for (const redirect of redirects) {
      if (redirect.type !== "Redirect" || !redirect.target) continue;
      if (redirect.operator.endsWith("&") && /^(\d+|-)$/.test(redirect.target.value)) continue;
      (redirect.operator.includes(">") ? writes : reads).push(this.#expand(redirect.target));
    }
    return { reads, writes };
  }

  /** A word without its quotes, and with the variables that the script itself has set. */
  #expand({ text, value }: Word): string {
    if (this.#variables.size === 0 || text.startsWith("'") || this.#downloaded.has(value)) return value;
    return value.replace(
      /\$(?:(\w+)|\{(\w+)\})/g,
      (whole, bare?: string, braced?: string) => this.#variables.get(bare ?? braced ?? "") ?? whole,
    );
  }
}

function programName(word: string): string {
  const start = Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1;
  return word
    .slice(start)
    .toLowerCase()
    .replace(/\.(exe|cmd)$/, "");
}

function outputOf({ program, args, input }: Invocation): string | undefined {
  if (program === "cat") return input;
  if (program !== "echo" && program !== "printf") return undefined;
  const words = /^(-[neE]+|%s(\\n)?)$/.test(args[0] ?? "") ? args.slice(1) : args;
  return words.join(" ").replaceAll("\\n", "\n");
}
