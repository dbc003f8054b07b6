import type { ClickHouseSettings } from "@clickhouse/client";

/** All that differs between servers. An old one refuses a setting that it does not know. */
export interface Dialect {
  tableSettings: string;
  insertSettings: ClickHouseSettings;
}

const CURRENT: Dialect = {
  tableSettings: "SETTINGS fsync_after_insert = 1, fsync_part_directory = 1",
  insertSettings: { distributed_foreground_insert: 1, async_insert: 0 },
};

const OLD: Dialect = { tableSettings: "", insertSettings: { insert_distributed_sync: 1 } };

export function dialectOf(version: string): Dialect {
  return Number.parseInt(version, 10) >= 24 ? CURRENT : OLD;
}

/** A current server says so by its error code, and an old one only in words. */
export function lacksKeeper(code: number, message: string): boolean {
  return code === 139 || code === 225 || message.includes("DDL background thread is not initialized");
}
