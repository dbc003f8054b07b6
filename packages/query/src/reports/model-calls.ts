import type { ModelCall } from "@turnlog/stats";
import type { Queries } from "../database.ts";

/** The requests that a session owns. */
export function modelCallsOf(db: Queries, id: string): Promise<ModelCall[]> {
  return db
    .selectFrom("model_calls")
    .select(["seq", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost_usd"])
    .where("session_id", "=", id)
    .execute();
}
