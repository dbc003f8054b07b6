import { type Kysely, Migrator } from "kysely";
import * as rows from "./001-rows.ts";
import * as views from "./002-views.ts";

const migrations = { "001-rows": rows, "002-views": views };

export async function migrate(db: Kysely<unknown>): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: async () => migrations } });
  const { error } = await migrator.migrateToLatest();
  if (error) throw error;
}
