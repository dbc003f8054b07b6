import { join } from "node:path";
import { JsonLines } from "../decoding/json-lines.ts";
import type { Format } from "../format.ts";
import { identify, isWhole, SOURCE } from "./identity.ts";
import { Rollout } from "./rollout.ts";

export const codex: Format = {
  source: SOURCE,
  version: 1,

  folders(env, home) {
    const root = env.CODEX_HOME || join(home, ".codex");
    return [join(root, "sessions"), join(root, "archived_sessions")];
  },
  logName: /\.jsonl(\.zst)?$/,

  decoder: () => new JsonLines(),
  isWhole,
  identify,
  translator(output, identity) {
    const rollout = new Rollout(output, identity);
    return (record) => rollout.read(record);
  },
};
