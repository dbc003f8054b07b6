import { excerpt, isRecord } from "@turnlog/events";
import { type CallMeaning, describeCall } from "@turnlog/messages";
import { resolvePath } from "./paths.ts";
import { filesRead, filesWritten } from "./shell/files.ts";
import { type Invocation, readScript, type Script } from "./shell/read-script.ts";

/** From the least to the most severe. */
export const SEVERITIES = ["low", "medium", "high"] as const;

export type Severity = (typeof SEVERITIES)[number];

export interface FileUse {
  given: string;
  /** Absolute, where that can be told. */
  resolved: string | undefined;
}

/** What rules are told of a call. */
export interface Action extends Script {
  name: string;
  args: unknown;
  kind: CallMeaning["kind"];
  command: string | null;
  path: string | null;
  /** The session's working folder. */
  project: string | undefined;
  read: FileUse[];
  written: FileUse[];
}

export interface Rule {
  id: string;
  severity: Severity;
  reason: string;
  /** The part of the call that breaks the rule, if one does. */
  find(action: Action): string | undefined;
}

export interface Violation {
  rule: string;
  severity: Severity;
  /** The rule's reason, then the part of the call that broke it. */
  reason: string;
}

const EVIDENCE_LENGTH = 200;

export function isAtLeast(severity: Severity, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(least);
}

/** The rules that a call breaks, the most severe first. */
export function violations(rules: readonly Rule[], action: Action): Violation[] {
  const found: Violation[] = [];
  for (const rule of rules) {
    const evidence = rule.find(action);
    if (evidence === undefined) continue;
    const reason = `${rule.reason}: ${excerpt(evidence, EVIDENCE_LENGTH)}`;
    found.push({ rule: rule.id, severity: rule.severity, reason });
  }
  return found.sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
}

export function actionOf(
  call: Pick<Action, "name" | "args" | "kind" | "command" | "path">,
  cwd?: string,
): Action {
  const { name, args, kind, command, path } = call;
  const project = cwd ? resolvePath(cwd) : undefined;
  const workdir = isRecord(args) ? (args.workdir ?? args.cwd) : undefined;
  const folder = typeof workdir === "string" ? resolvePath(workdir, project) : project;
  const { invocations, problem } = scriptOf(call, folder);

  const uses = (paths: string[], base: string | undefined): FileUse[] =>
    paths.map((given) => ({ given, resolved: resolvePath(given, base) }));
  const showsContent = kind === "read" || (kind === "search" && /grep|^rg$/i.test(name));
  const changed = describeCall(name, args).changedPaths;
  if (path && changed.length === 0 && (kind === "edit" || kind === "write")) changed.push(path);

  const read = uses(path && showsContent ? [path] : [], folder).concat(
    invocations.flatMap((invocation) => uses(filesRead(invocation), invocation.folder)),
  );
  const written = uses(changed, folder).concat(
    invocations.flatMap((invocation) => uses(filesWritten(invocation), invocation.folder)),
  );
  return { name, args, kind, command, path, project, invocations, problem, read, written };
}

function scriptOf(
  { kind, command, args }: Pick<Action, "kind" | "command" | "args">,
  folder?: string,
): Script {
  // A patch that is given as an argument is no shell source, whatever its lines look like.
  if (command && /^apply_?patch \*\*\* Begin Patch/.test(command)) return { invocations: [] };
  if (command) return readScript(command, folder);
  const isUnreadable = kind === "shell" && !isRecord(args);
  return { invocations: [], problem: isUnreadable ? "the arguments are no JSON object" : undefined };
}

/** Makes a rule's `find` from a test of one program. */
export function anyProgram(test: (invocation: Invocation) => boolean | undefined): Rule["find"] {
  return ({ invocations }) => {
    const found = invocations.find(test);
    return found && commandLine(found);
  };
}

export function commandLine({ program, args }: Invocation): string {
  return [program, ...args].join(" ");
}
