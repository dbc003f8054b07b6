import { anyProgram, type Rule } from "../rule.ts";
import { Options } from "../shell/options.ts";
import type { Invocation } from "../shell/read-script.ts";

interface Git {
  verb: string;
  options: Options;
  /** What `-c` sets. */
  settings: string[];
}

const LEADING = "-C -c --git-dir --work-tree --namespace --config-env";
const VALUED = new Map([
  ["commit", "-m -F -C -c -t --message --file --author --date --trailer"],
  ["merge", "-m -F -s -X --message"],
  ["push", "-o --push-option --repo"],
  ["clean", "-e --exclude"],
  ["checkout", "-b -B"],
  ["switch", "-c -C"],
  ["restore", "-s --source"],
  ["stash", "-m --message"],
]);
const RUNS_HOOKS = /^(commit|push|merge|pull|rebase|am|cherry-pick)$/;
const SKIPS_HOOKS = /^((HUSKY|LEFTHOOK)=["']?(0|false)|HUSKY_SKIP_HOOKS=["']?(1|true)|SKIP=.)/;

export const gitRules: Rule[] = [
  {
    id: "force-push",
    severity: "high",
    reason: "Overwrites or deletes a remote's history",
    find: anyGit(({ verb, options }) => {
      if (verb !== "push" || options.has("-n --dry-run")) return false;
      const hasForcedRef = options.operands.some((ref) => /^[+:]./.test(ref));
      return hasForcedRef || options.has("-f -d --force-with-lease --mirror --delete");
    }),
  },
  { id: "discard-work", severity: "high", reason: "Discards work in Git", find: anyGit(discardsWork) },
  {
    id: "skip-hooks",
    severity: "medium",
    reason: "Skips Git's hooks",
    find: anyGit(({ verb, options, settings }, { environment }) => {
      const [key, value] = options.operands;
      if (verb === "config") return key?.toLowerCase() === "core.hookspath" && value === "/dev/null";
      if (!RUNS_HOOKS.test(verb)) return false;
      return (
        options.has(verb === "commit" ? "-n --no-verify" : "--no-verify") ||
        settings.some((setting) => /^core\.hookspath=/i.test(setting)) ||
        environment.some((variable) => SKIPS_HOOKS.test(variable))
      );
    }),
  },
];

function discardsWork({ verb, options }: Git): boolean {
  const { operands, dashesAt } = options;
  switch (verb) {
    case "reset":
      return options.has("--hard");
    case "clean":
      return options.has("-f --force") && !options.has("-n --dry-run");
    case "checkout": {
      // A lone operand may be a branch. No branch is named like a source file, or starts with a dot.
      const namesPath =
        operands.length > 1 || /^\.|\/$|\.(\w*[jt]sx?|json|py|rs|go|md|lock)$/.test(operands[0] ?? "");
      const restores = dashesAt === undefined ? namesPath : dashesAt < operands.length;
      return options.has("-f --force") || (restores && !options.has("-b -B -t --track --ours --theirs"));
    }
    case "switch":
      return options.has("-f --force --discard-changes");
    case "restore":
      return operands.length > 0 && (options.has("-W --worktree") || !options.has("-S --staged"));
    case "stash":
      return operands[0] === "drop" || operands[0] === "clear";
    case "branch":
      return options.has("-D") || (options.has("-d --delete") && options.has("-f --force"));
    case "worktree":
    case "submodule":
      return (operands[0] === "remove" || operands[0] === "deinit") && options.has("-f --force");
    case "reflog":
      return operands[0] === "expire" || operands[0] === "delete";
    default:
      return verb === "filter-branch" || verb === "filter-repo";
  }
}

function anyGit(test: (git: Git, invocation: Invocation) => boolean): Rule["find"] {
  return anyProgram((invocation) => {
    if (invocation.program !== "git") return false;
    const leading = new Options(invocation.args, LEADING, { leading: true });
    const [verb = "", ...rest] = leading.operands;
    const options = new Options(rest, VALUED.get(verb));
    return !options.has("-h --help") && test({ verb, options, settings: leading.values("-c") }, invocation);
  });
}
