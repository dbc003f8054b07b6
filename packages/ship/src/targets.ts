import { TurnlogError } from "@turnlog/events";
import type { ClickHouseTarget } from "./clickhouse/target.ts";
import type { Destination } from "./destination.ts";
import { httpDestination } from "./http.ts";

/** Where to ship to. Credentials come from the environment. */
export type ShipTarget = { http: string } | ClickHouseTarget;

export async function destinationOf(target: ShipTarget, env = process.env): Promise<Destination> {
  const { http, clickhouse } = target as { http?: string; clickhouse?: string };
  if ((http === undefined) === (clickhouse === undefined)) {
    throw new TurnlogError(
      "invalid_argument",
      "Name one destination: ClickHouse or HTTP. Nothing is sent without one.",
    );
  }
  if (http !== undefined) return httpDestination(http, env);
  return (await import("./clickhouse/destination.ts")).clickHouseDestination(target as ClickHouseTarget, env);
}
