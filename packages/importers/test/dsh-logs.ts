import { derivedId } from "@turnlog/events";
import { openStore } from "../../store/src/index.ts";
import { START, setUp } from "./transcripts.ts";

export const idOf = (sourceId = "s") => derivedId("dsh", sourceId);
export const uuid = (n) => `00000000-0000-4000-8000-${String(n).padStart(12, "0")}`;
export const text = (value) => [{ type: "text", text: value }];
export const event = (type, data = {}, more = {}) => ({ type, data, ...more });
export const usage = (inputTokens, outputTokens = 1) => ({ inputTokens, outputTokens });
export const chunk = (fields) => event("assistant/chunk", { chunk: fields });

export const user = (id, said, { kind = "user", surfaceOp = "append" } = {}) =>
  event("user/message", { id, role: "user", content: text(said), source: { kind } }, { surfaceOp });

export const reply = (id, content, more = {}) =>
  event(
    "assistant/message",
    { message: { id, role: "assistant", content, source: { provider: "p", model: "m" } }, ...more },
    { surfaceOp: "append" },
  );

export function result(callId, output, { isError = false, code = undefined, surfaceOp = "append" } = {}) {
  const content = [{ type: "tool-result", toolCallId: callId, content: text(output), isError }];
  return event("tool/result", { message: { role: "user", content }, error: code && { code } }, { surfaceOp });
}

/** A reply that asks for one call, and the start of that call. */
export const called = (callId, name = "bash", args = '{"command":"ls"}') => [
  reply(`asks-${callId}`, [{ type: "tool-call", id: callId, name, arguments: args }]),
  event("tool/call", { callId, name, arguments: args }),
];

/** Five records. */
export const turn = (ids, tokens) => [
  event("turn/start"),
  event("step/start"),
  user(ids[0], "Go"),
  reply(ids[1], text("Done"), { usage: usage(tokens) }),
  event("turn/end", { reason: { kind: "completed" } }),
];

/** A log whose records are 10 ms apart. */
export function log(records, header = {}) {
  let next = 0;
  const rows = records.map((record) => {
    const seq = next;
    const time = START + seq * 10;
    next += record.data.texts?.length ?? 1;
    return record.data.texts ? { seq0: seq, time0: time, ...record } : { seq, time, ...record };
  });
  const first = { type: "session", version: 0, id: "s", createdAt: START, cwd: "/app", ...header };
  return [first, ...rows].map((row) => `${JSON.stringify(row)}\n`);
}

export function setUpDsh() {
  const store = setUp();
  return {
    ...store,
    async sql(query) {
      await using opened = await openStore({ dir: store.layout.root });
      return (await opened.sql(query)).map(Object.values);
    },
  };
}

export async function imported(records, header = {}) {
  const store = setUpDsh();
  const receipt = await store.add(log(records, header), "s/session.jsonl");
  return { ...store, receipt };
}
