import type { Queries } from "../database.ts";
import type { ModelCallUsage } from "../views.ts";

/** The requests that a session owns. */
export function modelCallsOf(db: Queries, id: string): Promise<ModelCallUsage[]> {
  return db
    .selectFrom("model_calls")
    .select(["seq", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost_usd"])
    .where("session_id", "=", id)
    .execute();
}
