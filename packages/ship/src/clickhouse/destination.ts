import type { ClickHouseSettings } from "@clickhouse/client";
import type { Destination } from "../destination.ts";
import { Deployment } from "./deployment.ts";
import { dialectOf } from "./dialect.ts";
import { beginGenerations } from "./generations.ts";
import { ensureSchema } from "./schema.ts";
import { TABLES } from "./tables.ts";
import type { ClickHouseTarget } from "./target.ts";

/** Inserts each batch synchronously, with one request for each kind of record. */
export function clickHouseDestination(target: ClickHouseTarget, env: NodeJS.ProcessEnv): Destination {
  const deployment = new Deployment(target, env);
  const { entry, database } = deployment;
  const label = `${entry.address} (${database})`;
  let settings: ClickHouseSettings;

  return {
    label,
    identity: `clickhouse ${label}`,
    close: () => deployment.close(),

    async prepare() {
      const dialect = dialectOf((await entry.introduce()).version);
      // A replicated table would drop a block that it has seen before, even if its rows were deleted since.
      settings = { ...dialect.insertSettings, insert_deduplicate: 0 };
      await deployment.checkCluster();
      await ensureSchema(deployment, dialect);
    },

    async send(batch, signal) {
      const request = { settings, signal };
      const insert = async (kind: keyof typeof TABLES) => {
        const lines = batch.filter(({ record }) => record.record === kind).map(({ json }) => json);
        if (lines.length > 0) await entry.insert(`\`${database}\`.${TABLES[kind].name}`, lines, request);
      };

      await beginGenerations(deployment, batch, request);

      // None may still be on its way when the batch is tried again.
      const kinds = ["blob", "event", "turn", "message", "model_call", "tool_call"] as const;
      for (const result of await Promise.allSettled(kinds.map(insert))) {
        if (result.status === "rejected") throw result.reason;
      }

      // A copy shows once this row is there.
      await insert("session");
    },
  };
}
