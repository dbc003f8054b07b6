import { resolve } from "node:path";
import type { Command } from "commander";
import manifest from "../../../../package.json" with { type: "json" };
import { examples } from "../options.ts";
import { withStore } from "../with-store.ts";

export function define(command: Command): void {
  command
    .option("--project <folder>", "show only the sessions that ran in this folder, or below it")
    .option("--show-secrets", "don't mask secrets")
    .addHelpText("after", examples("mcp --project ."))
    .action(({ project, showSecrets }: { project?: string; showSecrets?: boolean }) =>
      withStore(command, async (store) => {
        const { serveMcp } = await import("@turnlog/mcp");
        const folder = project === undefined ? undefined : resolve(project);
        await serveMcp(store, { version: manifest.version, project: folder, showSecrets });
      }),
    );
}
