import { TurnlogError } from "@turnlog/events";
import type { Encoded } from "./records.ts";

/** Somewhere to ship to. Neither `label` nor any error that it throws may hold a credential. */
export interface Destination {
  /** Shown to people, and kept in the cursor file. */
  readonly label: string;
  /** Tells one destination's cursors from another's. Only its hash is kept. */
  readonly identity: string;
  /** Checks the address, the credentials and the schema, as far as that can be done before sending. */
  prepare(): Promise<void>;
  /** Returning is the acknowledgement: all of the batch is durable there. It throws a `Refusal` otherwise. */
  send(batch: Encoded[], signal?: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** `transient`: the same may succeed later. `too_large`: a smaller batch may. `final`: someone must mend something. */
export type RefusalKind = "transient" | "too_large" | "final";

export class Refusal extends TurnlogError {
  readonly kind: RefusalKind;
  /** How long the destination asked us to wait. */
  readonly retryAfterMs: number | undefined;

  constructor(kind: RefusalKind, message: string, retryAfterMs?: number) {
    super("ship_failed", message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

/** An http or https address with no credentials in it. `variables` says where those belong instead. */
export function parseAddress(address: string, variables: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new TurnlogError(
      "invalid_argument",
      "A destination is an address that starts with http:// or https://.",
    );
  }
  if (url.username || url.password) {
    throw new TurnlogError(
      "invalid_argument",
      `Keep credentials out of the address. Set ${variables} instead.`,
    );
  }
  return url;
}
