import { Options } from "./options.ts";
import type { Invocation } from "./read-script.ts";

const READERS =
  /^(cat|bat|tac|nl|less|more|head|tail|strings|xxd|od|hexdump|base64|cut|sort|diff|type|get-content|tar|zip)$/;
/** Their first operand is a pattern or a program, unless an option gives that. */
const FILTERS = /^([ef]?grep|rg|ag|sed|g?awk|jq|yq)$/;
const COPIERS = /^(cp|scp|rsync|install|ln)$/;
const CHANGERS = /^(rm|rmdir|unlink|shred|mv|tee|touch|mkdir|truncate)$/;

/** The files whose content a program shows, copies or sends. */
export function filesRead({ program, args, reads }: Invocation): string[] {
  if (READERS.test(program)) return reads.concat(new Options(args, "--exclude").operands);
  if (program === "source" || program === ".") return reads.concat(args.slice(0, 1));
  if (COPIERS.test(program) && program !== "ln") return reads.concat(copied(program, args).sources);
  if (FILTERS.test(program)) {
    const { options, files } = filtered(program, args);
    const showsNoContent = /grep|rg/.test(program) && options.has("-q -l -L -c --quiet --count --files");
    return showsNoContent ? reads : reads.concat(files);
  }
  if (program === "curl") {
    const sent = args.flatMap((arg) => /^(?:[\w-]+=|-d)?@(.+)/.exec(arg)?.[1] ?? []);
    return reads.concat(sent, new Options(args, "-T --upload-file").values("-T --upload-file"));
  }
  return reads;
}

/** The files that a program creates, changes or removes. */
export function filesWritten({ program, args, writes }: Invocation): string[] {
  if (CHANGERS.test(program)) return writes.concat(new Options(args).operands);
  if (COPIERS.test(program)) return writes.concat(copied(program, args).targets);
  if (program === "dd") return writes.concat(args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []));
  if (program === "sed") {
    const { options, files } = filtered(program, args);
    return options.has("-i --in-place") ? writes.concat(files) : writes;
  }
  if (program === "curl" || program === "wget") {
    const output = program === "curl" ? "-o --output" : "-O --output-document";
    return writes.concat(new Options(args, output).values(output));
  }
  return writes;
}

function copied(program: string, args: string[]): { sources: string[]; targets: string[] } {
  const valued = { scp: "-i -o -P -F", rsync: "-e --exclude --include" }[program];
  const options = new Options(args, valued ?? "-t -m --target-directory");
  const targets = options.values("-t --target-directory");
  if (targets.length > 0 || options.operands.length < 2) return { sources: options.operands, targets };
  return { sources: options.operands.slice(0, -1), targets: options.operands.slice(-1) };
}

function filtered(program: string, args: string[]): { options: Options; files: string[] } {
  const valued = "-e -f -A -B -C -g -m --regexp --expression --glob --include --exclude --exclude-dir";
  // Before the program may come the two words of jq's `--arg`, or the empty one of macOS's `sed -i ''`.
  const isVariable = (at: number) =>
    [args[at - 1], args[at - 2]].some((arg) => /^--arg(json)?$/.test(arg ?? ""));
  const words = args.filter((arg, at) => arg !== "" && !isVariable(at));
  const options = new Options(words, program === "jq" ? "" : valued);
  const hasPattern = program !== "jq" && options.has("-e -f --regexp --expression");
  return { options, files: options.operands.slice(hasPattern ? 0 : 1) };
}
