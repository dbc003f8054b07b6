import {
  hasCode,
  isRecord,
  MAX_LINE_BYTES,
  MAX_NESTING,
  messageOf,
  nestsTooDeep,
  TurnlogError,
} from "@turnlog/events";
import { type Line, LineSplitter } from "@turnlog/log";
import type { EventInput } from "./recorder.ts";
import type { Session } from "./session.ts";

export interface RecordListener {
  /** Everything through `seq` is durable. */
  onFlush(seq: number): void | Promise<void>;
  onBadLine(line: number, problem: string): void;
}

/**
 * Appends a stream of `{"type","data"}` lines. It flushes after each piece that the stream delivers, which
 * is at every pause and, under full flow, every 64 KiB. A bad line is reported, and the rest goes on.
 */
export async function recordLines(
  session: Session,
  input: AsyncIterable<Buffer>,
  listener: RecordListener,
): Promise<void> {
  const splitter = new LineSplitter();
  let number = 0;

  const record = async (lines: Iterable<Line>): Promise<void> => {
    let appended = 0;
    for (const { bytes } of lines) {
      number++;
      try {
        const event = parseLine(bytes);
        if (event) session.append(event);
        if (event) appended++;
      } catch (error) {
        if (!hasCode(error, "invalid_event", "too_large", "session_imported")) throw error;
        listener.onBadLine(number, messageOf(error));
      }
    }
    if (appended > 0) await listener.onFlush((await session.flush()).seq);
  };

  for await (const piece of input) await record(splitter.push(piece));
  const last = splitter.rest();
  if (last) await record([last]);
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

function parseLine(bytes: Buffer | undefined): EventInput | undefined {
  if (!bytes) throw new TurnlogError("too_large", `The line is longer than ${MAX_LINE_BYTES >> 20} MiB.`);

  let value: unknown;
  try {
    const text = utf8.decode(bytes);
    if (text.trim() === "") return undefined;
    if (nestsTooDeep(text)) throw new Error(`It nests deeper than ${MAX_NESTING} levels`);
    value = JSON.parse(text);
  } catch (cause) {
    throw new TurnlogError("invalid_event", `The line cannot be read as JSON in UTF-8. ${messageOf(cause)}`, {
      cause,
    });
  }

  if (!isRecord(value) || typeof value.type !== "string") {
    throw new TurnlogError(
      "invalid_event",
      'A line is an object such as {"type":"user.message","data":{"content":"Hi"}}.',
    );
  }
  // `append` checks the rest.
  return { ...value, data: value.data ?? {} } as EventInput;
}
