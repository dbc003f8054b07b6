import { Options } from "./options.ts";

/** What a program runs in its turn. */
export interface Inner {
  commands?: string[][];
  /** Shell source. */
  script?: string;
  /** The file of code that it runs; `-` is its input. */
  file?: string;
}

/** Programs that run the rest of their arguments: the options with a value, and the operands to skip. */
const WRAPPERS = new Map<string, [valued: string, skipped?: number]>([
  ["sudo", ["-u -g -p -C -D -R -T -U -r -t --user --group --prompt --chdir"]],
  ["doas", ["-u -C"]],
  ["env", ["-u -C -S -P --unset --chdir --split-string"]],
  ["timeout", ["-k -s --kill-after --signal", 1]],
  ["gtimeout", ["-k -s --kill-after --signal", 1]],
  ["xargs", ["-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"]],
  ["parallel", ["-j -n -I --jobs"]],
  ["nice", ["-n --adjustment"]],
  ["ionice", ["-c -n --class --classdata"]],
  ["stdbuf", ["-i -o -e --input --output --error"]],
  ["time", ["-f -o --format --output"]],
  ["flock", ["-w -E --timeout --wait", 1]],
  ["exec", ["-a"]],
  ["caffeinate", ["-t -w"]],
  ["npx", ["-p --package"]],
  ["uvx", ["-p --python --from --with"]],
  ..."nohup setsid command builtin busybox bunx cross-env"
    .split(" ")
    .map((name): [string, [string]] => [name, [""]]),
]);

const RUNNERS = /^((uv|poetry|pipenv|pdm|pipx) run|(pnpm|npm|yarn|bundle) exec|(pnpm|yarn) dlx)$/;
const INTERPRETERS = /^(python[\d.]*|node|ruby|perl|php)$/;
const FIND_ACTIONS = new Set(["-exec", "-execdir", "-ok", "-okdir"]);

export const SHELLS = /^(ba|z|da|k|a|fi)?sh$/;

export function innerOf(program: string, args: string[]): Inner {
  if (SHELLS.test(program)) return ofShell(args);
  if (INTERPRETERS.test(program)) return ofInterpreter(args);
  if (program === "eval") return { script: args.join(" ") };
  if (program === "source" || program === ".") return { file: args[0] };
  if (program === "iex" || program === "invoke-expression") return { file: args[0] ?? "-" };
  if (program === "find") return { commands: findActions(args) };
  if (program === "su") return { script: new Options(args, "-c --command").values("-c --command")[0] };
  if (program === "watch") return { script: leading(args, "-n --interval").operands.join(" ") };
  if (/^(cmd|powershell|pwsh)$/.test(program)) {
    const at = args.findIndex((arg) => /^(\/c|-c|-command)$/i.test(arg));
    return at < 0 ? {} : { script: args.slice(at + 1).join(" ") };
  }
  if (RUNNERS.test(`${program} ${args[0]}`)) {
    return { commands: [leading(args.slice(1), "-p --python --with --project --package").operands] };
  }

  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return {};
  const options = leading(args, wrapper[0]);
  const words = options.operands.slice(wrapper[1]);
  if (program === "command" && options.has("-v -V")) return {};
  if (program === "flock" && words[0] === "-c") return { script: words[1] };
  if (program === "env" && words[0] === "-") words.shift();
  if (program === "env" && options.has("-S --split-string")) {
    return { script: [...options.values("-S --split-string"), ...words].join(" ") };
  }
  return { commands: [words] };
}

function ofShell(args: string[]): Inner {
  const options = leading(args, "-o -O --rcfile --init-file");
  if (options.has("-n --version --help")) return {};
  if (options.has("-c")) return { script: options.operands[0] };
  return { file: options.has("-s") ? "-" : (options.operands[0] ?? "-") };
}

function ofInterpreter(args: string[]): Inner {
  const options = leading(args, "-c -e -m -W -X --eval");
  const [module] = options.values("-m");
  if (module) return { commands: [[module, ...args.slice(args.indexOf(module) + 1)]] };
  return options.has("-c -e -E -p -r --eval --print") ? {} : { file: options.operands[0] ?? "-" };
}

function findActions(args: string[]): string[][] {
  const actions: string[][] = [];
  let open: string[] | undefined;
  for (const arg of args) {
    if (arg === ";" || arg === "+") open = undefined;
    else if (open) open.push(arg);
    else if (FIND_ACTIONS.has(arg)) {
      open = [];
      actions.push(open);
    }
  }
  return actions;
}

function leading(args: string[], valued: string): Options {
  return new Options(args, valued, { leading: true });
}
