import { anyProgram, type Rule } from "../rule.ts";
import { Options } from "../shell/options.ts";
import type { Invocation } from "../shell/read-script.ts";
import { fileRules } from "./files.ts";
import { gitRules } from "./git.ts";
import { destructiveSql } from "./sql.ts";

export const UNPARSED = "unparsed-command";

const PUBLISHERS = [
  /^(npm|pnpm|bun|yarn( npm)?|lerna|changeset|jsr|deno|vsce) (un)?publish /,
  /^(cargo|poetry|uv|hatch|flit|pdm) publish |^twine upload |^mvn (clean )?deploy |^gradlew? publish /,
  /^(gem|helm|(dotnet )?nuget|(docker|podman)( image)?) push |^gh release (create|upload) /,
];
const PUBLISHERS_VALUED = "-C -F --filter --workspace --prefix --dir --cwd --registry --context --repo";

export const BUILT_IN_RULES: readonly Rule[] = [
  ...fileRules,
  ...gitRules,
  destructiveSql,
  {
    id: "download-to-shell",
    severity: "high",
    reason: "Runs code straight from the network",
    find: anyProgram(({ runsDownload }) => runsDownload),
  },
  {
    id: "publish",
    severity: "medium",
    reason: "Publishes a package, an image or a release",
    find: anyProgram(publishes),
  },
  {
    id: UNPARSED,
    severity: "low",
    reason: "Could not be parsed in full, so rules may have missed something",
    find: ({ problem }) => problem,
  },
];

function publishes({ program, args }: Invocation): boolean {
  if (program === "docker" && args.includes("--push")) return true;
  const options = new Options(args, program === "npm" ? `${PUBLISHERS_VALUED} -w` : PUBLISHERS_VALUED);
  const verbs = options.operands.slice(0, 3).filter((operand) => !operand.startsWith("+"));
  const start = `${[program, ...verbs].join(" ")} `;
  if (!PUBLISHERS.some((pattern) => pattern.test(start))) return false;
  return options.values("--dry-run").includes("false") || !options.has("--dry-run -h --help");
}
