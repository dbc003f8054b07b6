import { AIMessage, BaseMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import type { SerializerProtocol } from "@langchain/langgraph-checkpoint";
import type { Session } from "@turnlog/store";
import { messageEvents, type Serialised } from "./message-events.ts";
import { digestOf, positionsIn, type Thread, type Value } from "./thread.ts";

const CLASSES: Record<string, new (fields: never) => BaseMessage> = { AIMessage, HumanMessage, ToolMessage };

const isMessage = (value: unknown): value is BaseMessage =>
  BaseMessage.isInstance(value) && value.type !== "remove";
const isPlain = (value: unknown): value is object => (value as object)?.constructor === Object;

/** A `Send` often carries the whole state, and is saved as its plain fields. */
function isSend(value: unknown): value is { toJSON(): object } {
  return !isPlain(value) && (value as { lg_name?: string })?.lg_name === "Send";
}

function holdsMessage(value: unknown, depth = 0): boolean {
  if (isSend(value)) return holdsMessage(value.toJSON(), depth + 1);
  if (isMessage(value)) return true;
  if (depth > 6 || !(Array.isArray(value) || isPlain(value))) return false;
  return Object.values(value).some((each) => holdsMessage(each, depth + 1));
}

/** Comparing these shows an edit in place, without serialising the message again. */
function leavesOf(value: unknown, leaves: unknown[] = [], depth = 0): unknown[] {
  leaves.push(value);
  if (typeof value !== "object" || value === null || depth > 12) return leaves;
  for (const key of Object.keys(value)) {
    if (key.startsWith("lc_")) continue;
    leaves.push(key);
    leavesOf((value as Record<string, unknown>)[key], leaves, depth + 1);
  }
  return leaves;
}

/** Turns one thread's values into what is stored, and back. */
export class Codec {
  readonly thread: Thread;
  readonly #serde: SerializerProtocol;
  readonly #seen = new WeakMap<BaseMessage, { position: number; leaves: unknown[] }>();

  constructor(thread: Thread, serde: SerializerProtocol) {
    this.thread = thread;
    this.#serde = serde;
  }

  async encode(value: unknown, session: Session): Promise<Value> {
    if (isSend(value)) return this.encode(value.toJSON(), session);
    if (isMessage(value)) return { message: await this.#record(value, session) };
    if (!holdsMessage(value)) {
      if (value instanceof Uint8Array) return { bytes: Buffer.from(value).toString("base64") };
      return { json: await this.#serialise(value) };
    }

    if (Array.isArray(value) && value.every(isMessage)) {
      const ranges: [number, number][] = [];
      for (const message of value) {
        const position = this.#known(message) ?? (await this.#record(message, session));
        const last = ranges.at(-1);
        if (last?.[1] === position - 1) last[1] = position;
        else ranges.push([position, position]);
      }
      return { ranges };
    }

    const entries: [string, Value][] = [];
    for (const [key, each] of Object.entries(value as object))
      entries.push([key, await this.encode(each, session)]);
    return Array.isArray(value)
      ? { list: entries.map(([, each]) => each) }
      : { fields: Object.fromEntries(entries) };
  }

  async decode(value: Value): Promise<unknown> {
    if ("message" in value) return this.#load(value.message);
    if ("ranges" in value) return Promise.all(positionsIn(value).map((position) => this.#load(position)));
    if ("list" in value) return Promise.all(value.list.map((each) => this.decode(each)));
    if ("bytes" in value) return new Uint8Array(Buffer.from(value.bytes, "base64"));
    if ("json" in value) return this.#serde.loadsTyped("json", JSON.stringify(value.json));
    const entries = Object.entries(value.fields).map(async ([key, each]) => [key, await this.decode(each)]);
    return Object.fromEntries(await Promise.all(entries));
  }

  async #serialise(value: unknown): Promise<unknown> {
    const [, bytes] = await this.#serde.dumpsTyped(value);
    return JSON.parse(new TextDecoder().decode(bytes));
  }

  #known(message: BaseMessage): number | undefined {
    const seen = this.#seen.get(message);
    const leaves = leavesOf(message);
    const isSame =
      seen?.leaves.length === leaves.length && leaves.every((leaf, at) => leaf === seen.leaves[at]);
    return isSame ? seen.position : undefined;
  }

  async #record(message: BaseMessage, session: Session): Promise<number> {
    const leaves = leavesOf(message);
    const serialised = (await this.#serialise(message)) as Serialised;
    const { id } = serialised.kwargs;
    let position = this.thread.positions.get(digestOf(serialised, id));

    if (position === undefined) {
      position = this.thread.messages.length;
      // LangGraph may save a message before its reducer gives it an id.
      const unnamed = this.thread.positions.get(digestOf(serialised, undefined));
      if (unnamed !== undefined) {
        session.append({ type: "x.langgraph.named", data: { position: unnamed, id } });
      } else {
        const call = session.pendingCalls.find(({ callId }) => callId === serialised.kwargs.tool_call_id);
        if (call)
          session.append({
            type: "tool.call",
            data: { callId: call.callId, name: call.name, args: call.args },
          });
        const requestId = `${session.id}:${id ?? position}`;
        for (const event of messageEvents(message, serialised, requestId)) session.append(event);
      }
    }
    this.#seen.set(message, { position, leaves });
    return position;
  }

  async #load(position: number): Promise<BaseMessage> {
    const { text } = this.thread.message(position);
    const { id, kwargs }: Serialised = JSON.parse(text);
    // LangChain's loader is slow, and is needed only for other classes and for nested objects of its own.
    const Class = text.indexOf('"lc":', 2) < 0 ? CLASSES[id.at(-1) ?? ""] : undefined;
    const message = Class ? new Class(kwargs as never) : await this.#serde.loadsTyped("json", text);
    this.#seen.set(message, { position, leaves: leavesOf(message) });
    return message;
  }
}
