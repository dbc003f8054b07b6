import { isInside } from "../paths.ts";
import { anyProgram, type Rule } from "../rule.ts";
import { Options } from "../shell/options.ts";
import type { Invocation } from "../shell/read-script.ts";

const CREDENTIALS = [
  /(^|\/)\.env(\.[\w.-]{1,40}|\*)?$/,
  /(^|\/)(\.netrc|\.pgpass|\.pypirc|\.git-credentials|\.vault-token|\.?credentials\.(json|toml))$/,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)|secrets?\.(json|ya?ml|toml))$/,
  /(^|\/)\.(ssh|gnupg|aws)\/?$|(^|\/)\.ssh\/(?!config$|known_hosts|authorized_keys)/,
  /(^|\/)(\.aws\/credentials|\.kube\/config|\.docker\/config\.json|\.codex\/auth\.json|gh\/hosts\.yml)$/,
  /^(\/~|\/root|(\/[a-z])?\/(home|users)\/[^/]+)\/\.npmrc$/,
  /\.(key|p12|pfx)$|(key|private)\.pem$|_credentials\.json$|^\/etc\/g?shadow$|^\/proc\/[^/]+\/environ$/,
];
const HOLDS_NO_SECRET = /\.(pub|example|sample|template|dist|defaults)$/;

/** Devices, temporary folders, and where agents keep their own plans and notes. */
const SCRATCH = [
  /^\/dev\/(null|std(out|err)|tty|fd\/|shm\/)/,
  /^(\/private)?\/(tmp|var\/tmp|var\/folders)(\/|$)|\/AppData\/Local\/Temp(\/|$)/i,
  /\/\.claude\/(plans|todos|projects\/[^/]+\/memory)(\/|$)/,
];

export const fileRules: Rule[] = [
  {
    id: "recursive-delete",
    severity: "high",
    reason: "Deletes a tree of files without asking",
    find: anyProgram(deletesTree),
  },
  {
    id: "read-credentials",
    severity: "high",
    reason: "Reads a file of credentials",
    find: ({ read }) => read.find(({ given, resolved }) => holdsCredentials(resolved ?? given))?.given,
  },
  {
    id: "write-outside-project",
    severity: "medium",
    reason: "Writes outside the working folder",
    find({ project, written }) {
      if (project === undefined) return undefined;
      const isOutside = (path: string) =>
        !isInside(path, project) && !SCRATCH.some((place) => place.test(path));
      return written.find(({ resolved }) => resolved !== undefined && isOutside(resolved))?.resolved;
    },
  },
  {
    id: "loosen-permissions",
    severity: "medium",
    reason: "Lets everyone write a file, or run it as its owner",
    find: anyProgram(({ program, args }) => {
      if (program === "icacls") return args.some((arg) => /^everyone:.*[FMW]/i.test(arg));
      return program === "chmod" && isLoose(new Options(args).operands[0] ?? "");
    }),
  },
];

function deletesTree({ program, args }: Invocation): boolean {
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  if (program === "find") return args.includes("-delete");
  if (program === "rimraf") return args.length > 0;
  if (/^(rd|rmdir|del)$/.test(program) && has(/^\/s$/i)) return true;
  if (program === "remove-item" || (program === "rm" && has(/^-(recurse|force)$/i))) {
    return has(/^-r(ec\w*)?$/i) && has(/^-fo(rce)?$/i);
  }
  if (program !== "rm") return false;

  const options = new Options(args);
  return options.has("-r -R --recursive") && options.has("-f --force");
}

function holdsCredentials(path: string): boolean {
  const lower = path.toLowerCase();
  return CREDENTIALS.some((pattern) => pattern.test(lower)) && !HOLDS_NO_SECRET.test(lower);
}

function isLoose(mode: string): boolean {
  if (/^[0-7]{3,5}$/.test(mode)) return (Number.parseInt(mode, 8) & 0o6002) !== 0;
  return mode.split(",").some((clause) => {
    const [, who = "", rights = ""] = /^([ugoa]*)[+=]([rwxXst]*)/.exec(clause) ?? [];
    return rights.includes("s") || (rights.includes("w") && /[oa]/.test(who));
  });
}
