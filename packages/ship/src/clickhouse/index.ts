export { type PullOptions, type PullReceipt, pullSession } from "./pull.ts";
export { type RemoteSqlOptions, remoteSql } from "./remote-sql.ts";
export type { ClickHouseTarget } from "./target.ts";
