import { type Context, context } from "@opentelemetry/api";
import { type DataOf, isConversation, type SessionEvent } from "@turnlog/events";
import { advanceTurn, beforeTurn, type Configuration, type TurnState } from "@turnlog/messages";
import { ChatSpans } from "./chat-spans.ts";
import type { TraceOptions } from "./options.ts";
import type { Ownership } from "./ownership.ts";
import { Signals } from "./signals.ts";
import { type ExpectedCall, ToolSpans } from "./tool-spans.ts";
import { TurnSpan } from "./turn-span.ts";

/** What a trace knows before its first event. */
export interface Beginning {
  id: string;
  ownership: Ownership;
  /** By default, the context that is active when each turn opens. */
  parent?: Context;
  agent?: string;
  configuration?: Configuration;
  /** How many turns went before. */
  turns?: number;
  /** Set if the last of those is still open, to the calls that wait in it. */
  waiting?: ExpectedCall[];
}

/** Folds one session's events into spans, metrics and log records, with the events' own times. */
export class SessionTrace {
  readonly chats: ChatSpans;
  readonly tools: ToolSpans;
  readonly #signals: Signals;
  readonly #beginning: Beginning;
  readonly #configuration: Configuration;
  readonly #turns: TurnState;
  #agent?: string;
  #turn?: TurnSpan;

  constructor(beginning: Beginning, options: TraceOptions) {
    const { id, ownership, agent, configuration, turns = 0, waiting } = beginning;
    this.#beginning = beginning;
    this.#agent = agent;
    this.#configuration = { ...configuration };
    this.#turns = waiting ? { turn: turns, phase: "explicit" } : beforeTurn(turns + 1);
    this.#signals = new Signals(id, options);
    this.chats = new ChatSpans(this.#signals, ownership, this.#configuration);
    this.tools = new ToolSpans(this.#signals, ownership);
  }

  get isInTurn(): boolean {
    return this.#turn?.isOver === false;
  }

  add(event: SessionEvent): void {
    if (event.type === "session.started") this.#agent = agentOf(event.data);
    if (event.type === "session.configured") {
      for (const [name, value] of Object.entries(event.data)) {
        if (value !== undefined) Object.assign(this.#configuration, { [name]: value });
      }
    }

    // Work in a resumed session may belong to a turn that opened before tracing did.
    const goesOn = !this.#turn && this.#turns.turn > 0 && isWork(event);
    if (advanceTurn(this.#turns, event) || goesOn) this.#openTurn(event);

    const turn = this.#turn;
    this.#signals.log(event, turn && !turn.isOver ? turn.recordContext : this.#parent());
    this.chats.add(event, turn ?? { isOwn: true, context: () => this.#parent() });
    if (!turn) return;

    this.tools.add(event, turn);
    if (isConversation(event)) turn.add(event);
  }

  /** Where a subagent's turns go: under the call that spawned it while that is open, else under the turn. */
  contextFor(callId?: string): Context | undefined {
    const underCall = callId === undefined ? undefined : this.tools.contextOf(callId);
    return underCall ?? this.#turn?.context() ?? this.#beginning.parent;
  }

  end(): void {
    this.chats.send();
    this.tools.end();
    this.#turn?.end();
  }

  #openTurn(event: SessionEvent): void {
    const { ownership, waiting = [] } = this.#beginning;
    const isFirst = !this.#turn;
    this.chats.send();
    this.#turn?.end();

    this.#turn = new TurnSpan(this.#signals, {
      number: this.#turns.turn,
      agent: this.#agent,
      startedAt: event.time,
      isOwn: ownership.ownsTurn(event.seq),
      parent: this.#parent(),
      configuration: this.#configuration,
    });
    if (isFirst) for (const call of waiting) this.tools.expect(call, event, this.#turn);
  }

  #parent(): Context {
    return this.#beginning.parent ?? context.active();
  }
}

/** An imported session that names no agent is named after the program that wrote it. */
export function agentOf({ agent, source }: DataOf<"session.started">): string | undefined {
  return agent ?? (source === "turnlog" ? undefined : source);
}

function isWork({ type }: SessionEvent): boolean {
  return /^(step|assistant|tool)\./.test(type);
}
