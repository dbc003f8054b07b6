import { isDeepStrictEqual } from "node:util";
import { type EventOf, isPrompt, type SessionEvent } from "@turnlog/events";
import type { Entry } from "@turnlog/log";
import { advanceCalls, type Call, type CallChange, noCalls } from "./calls.ts";
import type { SeqRange } from "./context-plan.ts";
import type { Happening, Place, TranscriptEntry } from "./transcript-entry.ts";
import { advanceTurn, beforeTurn, type TurnState } from "./turns.ts";

export interface TranscriberOptions {
  /** The number of the first turn that it will be given. */
  firstTurn?: number;
  rewound?: SeqRange[];
  /** Also tell each streamed delta. */
  deltas?: boolean;
}

type CallEntry = Extract<TranscriptEntry, { kind: "call" }>;

/** Turns a log's entries into a transcript, one at a time, holding back only what is still unsettled. */
export class Transcriber {
  readonly #options: TranscriberOptions;
  readonly #turns: TurnState;
  readonly #calls = noCalls();
  /** Calls that a reply asked for. Each is told when it starts, with the arguments that it ran with. */
  readonly #asked = new Map<Call, CallEntry>();
  readonly #told = new WeakMap<Call, CallEntry>();
  /** Streamed text that no whole reply has replaced yet. */
  #streamed: { place: Place; text: string; reasoning: string } | undefined;
  #time = 0;

  constructor(options: TranscriberOptions = {}) {
    this.#options = options;
    this.#turns = beforeTurn(options.firstTurn);
  }

  *push(entry: Entry): Generator<TranscriptEntry> {
    if (entry.type === "damage") {
      yield { ...this.#place({ seq: entry.seq, time: this.#time }), kind: "damage", reason: entry.reason };
      return;
    }

    this.#time = entry.time;
    if (/^(turn\.(started|ended)|step\.started)$/.test(entry.type) || isPrompt(entry)) yield* this.finish();
    const opened = advanceTurn(this.#turns, entry);
    const place = this.#place(entry);
    if (opened) yield { ...place, kind: "turn" };

    if (entry.type === "assistant.chunk") yield* this.#stream(entry, place);
    if (entry.type === "assistant.message") this.#streamed = undefined;

    const changes = advanceCalls(this.#calls, entry);
    for (const change of changes) yield* this.#tellCall(change, place);

    const happening = happeningOf(entry);
    if (happening?.kind === "result")
      yield { ...place, ...happening, ...this.#pairing(changes[0]?.call, place) };
    else if (happening) yield { ...place, ...happening };
  }

  /** What was held back: an unfinished reply, and calls that never started. */
  *finish(): Generator<TranscriptEntry> {
    if (this.#streamed) {
      const { place, text, reasoning } = this.#streamed;
      const blocks = [{ type: "reasoning", text: reasoning } as const, { type: "text", text } as const];
      yield { ...place, kind: "assistant", content: blocks.filter((block) => block.text), partial: true };
      this.#streamed = undefined;
    }
    for (const [call, entry] of this.#asked) yield this.#tell(call, entry);
  }

  #place({ seq, time, inherited, line }: Omit<Place, "turn">): Place {
    const place: Place = { seq, time, turn: this.#turns.turn || null };
    if (inherited) place.inherited = true;
    if (this.#options.rewound?.some(({ from, to }) => from <= seq && seq <= to)) place.rewound = true;
    if (line !== undefined) place.line = line;
    return place;
  }

  *#stream({ data }: EventOf<"assistant.chunk">, place: Place): Generator<TranscriptEntry> {
    const { kind = "text", deltas, offsets } = data;
    if (kind === "tool_args") return;

    this.#streamed ??= { place, text: "", reasoning: "" };
    this.#streamed[kind] += deltas.join("");
    if (!this.#options.deltas) return;
    for (const [at, text] of deltas.entries()) {
      yield { ...place, time: place.time + (offsets?.[at] ?? 0), kind: "delta", of: kind, text };
    }
  }

  *#tellCall(change: CallChange, place: Place): Generator<CallEntry> {
    const { call } = change;
    const asked = this.#asked.get(call);
    const { callId, name } = call;

    if (change.step === "asked") {
      if (change.isNew)
        this.#asked.set(call, { ...place, kind: "call", callId, name, args: change.block.args });
    } else if (change.step === "started") {
      const { args = asked?.args } = change.event.data;
      const changed = asked && !isDeepStrictEqual(asked.args, args) ? { requestedArgs: asked.args } : {};
      yield this.#tell(call, { ...place, kind: "call", callId, name, args, ...changed });
    } else if (asked && (change.step === "answered" || change.event.data.decision === "denied")) {
      yield this.#tell(call, asked);
    }
  }

  #tell(call: Call, entry: CallEntry): CallEntry {
    this.#asked.delete(call);
    this.#told.set(call, entry);
    return entry;
  }

  #pairing(call: Call | undefined, result: Place): { name?: string; callSeq?: number; durationMs?: number } {
    const told = call && this.#told.get(call);
    if (!told) return {};
    const durationMs = call.started ? Math.max(0, result.time - told.time) : undefined;
    return { name: told.name, callSeq: told.seq, durationMs };
  }
}

function happeningOf(event: SessionEvent): Happening | undefined {
  switch (event.type) {
    case "user.message":
      return { kind: "user", origin: event.data.origin ?? "human", content: event.data.content };
    case "assistant.message": {
      const { content, model, stopReason } = event.data;
      const said =
        typeof content === "string" ? content : content.filter((block) => block.type !== "tool_use");
      const partial = stopReason === "cancelled" ? true : undefined;
      return said.length > 0 ? { kind: "assistant", content: said, model, partial } : undefined;
    }
    case "tool.result": {
      const { callId, outcome = "ok", content = "", exitCode } = event.data;
      return { kind: "result", callId, outcome, content, exitCode };
    }
    case "tool.decision": {
      const { callId, decision, by, reason } = event.data;
      return { kind: "decision", callId, decision, by, reason };
    }
    case "turn.ended":
      return { kind: "turn_end", outcome: event.data.outcome ?? "completed", reason: event.data.reason };
    case "turn.paused":
      return { kind: "paused", reason: event.data.reason };
    case "subagent.linked":
      return { kind: "subagent", callId: event.data.callId, session: event.data.session };
    case "context.set":
      return { ...event.data, kind: "context" };
    case "reference.added":
      return { ...event.data, kind: "reference" };
    case "checkpoint.created":
      return { kind: "checkpoint", name: event.data.name };
    case "log.damaged":
    case "source.damaged":
      return { kind: "damage", reason: event.data.reason };
    default:
      return undefined;
  }
}
