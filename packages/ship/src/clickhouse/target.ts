export interface ClickHouseTarget {
  /** The address of a server's HTTP interface. For a cluster with no Keeper: every server's, between commas. */
  clickhouse: string;
  /** Defaults to `turnlog`. */
  database?: string;
  /** Spreads the tables over the shards of this cluster. */
  cluster?: string;
  /** With `cluster`: makes each shard's tables replicated ones. */
  replicated?: boolean;
}
