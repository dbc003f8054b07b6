import { TurnlogError } from "@turnlog/events";

/** A range of a log's bytes that holds no trustworthy event. */
export interface Damage {
  type: "damage";
  /** The seq that should have come next. */
  seq: number;
  start: number;
  end: number;
  reason: string;
}

export function damageError(
  id: string,
  damage: Partial<Damage> & Pick<Damage, "seq" | "reason">,
): TurnlogError {
  return new TurnlogError(
    "log_damaged",
    `Session ${id} is damaged at seq ${damage.seq}: ${damage.reason}. Run \`turnlog verify ${id} --repair\`.`,
  );
}
