import { isDeepStrictEqual } from "node:util";
import { cut, type EventOf, isRecord, leavesOf, type SessionEvent, textOf } from "@turnlog/events";
import { advanceCalls, type Call, callName, describeCall } from "@turnlog/messages";
import type { Tables } from "../tables.ts";
import { addCounted, addText, type Indexing, setKey } from "./fold.ts";

const ERROR_LENGTH = 500;

export function indexCalls(indexing: Indexing, event: SessionEvent): void {
  const changes = advanceCalls(indexing.fold.calls, event);

  for (const change of changes) {
    const { call, isNew } = change;
    if (change.step === "asked" && isNew) {
      addCall(
        indexing,
        event,
        call,
        event.key === undefined ? null : `${event.key}/${call.callId}`,
        change.block.args,
      );
    } else if (change.step === "started") {
      if (isNew) addCall(indexing, event, call, event.key ?? null, change.event.data.args);
      else startCall(indexing, change.event, call);
    } else if (change.step === "decided") {
      decideCall(indexing, change.event, call);
    } else if (change.step === "answered") {
      answerCall(indexing, change.event, call);
    }
  }

  if (event.type === "tool.result" && changes.length === 0) {
    addText(indexing, event, event.key ?? null, "result", textOf(event.data.content ?? ""));
  }
}

function addCall(
  indexing: Indexing,
  event: SessionEvent,
  call: Call,
  key: string | null,
  args: unknown,
): void {
  const { fold } = indexing;
  const { fields, changedPaths } = describe(indexing, call.name, args);
  const model = fold.steps.last?.model ?? fold.steps.model ?? null;
  const row = addCounted(indexing, "call_rows", event, key, {
    call_id: call.callId,
    outcome: "unanswered",
    model,
    ...fields,
  });

  if (model === null && fold.steps.last) fold.callsWithoutModel.push(row);
  fold.callRows.set(callName(call), { row, key, startedAt: call.started ? event.time : undefined });
  addChanges(indexing, row, changedPaths);
  addText(indexing, event, key, "call", leavesOf(args).join("\n"));
}

/** A call that a reply asked for moves to its `tool.call`, and takes the arguments that it ran with. */
function startCall(indexing: Indexing, event: EventOf<"tool.call">, call: Call): void {
  const { rows } = indexing;
  const saved = indexing.fold.callRows.get(callName(call));
  if (!saved) return;

  saved.startedAt = event.time;
  rows.update("call_rows", saved.row, { seq: event.seq, time_ms: event.time });
  if (saved.key === null && event.key !== undefined) {
    saved.key = event.key;
    setKey(indexing, "call_rows", saved.row, event.key);
  }

  const { name, args } = event.data;
  const requested = String(rows.statement("select args from call_rows where id = ?").pluck().get(saved.row));
  if (args === undefined || isDeepStrictEqual(JSON.parse(requested), args)) return;

  const { fields, changedPaths } = describe(indexing, name, args);
  rows.update("call_rows", saved.row, { ...fields, requested_args: requested });
  rows.statement("delete from change_rows where call = ?").run(saved.row);
  addChanges(indexing, saved.row, changedPaths);
  addText(indexing, event, saved.key && `${saved.key}/as-run`, "call", leavesOf(args).join("\n"));
}

function decideCall({ fold, rows }: Indexing, { data }: EventOf<"tool.decision">, call: Call): void {
  const saved = fold.callRows.get(callName(call));
  const fields = { decision: data.decision, decided_by: data.by, decision_reason: data.reason ?? null };
  if (saved) rows.update("call_rows", saved.row, fields);
}

function answerCall(indexing: Indexing, event: EventOf<"tool.result">, call: Call): void {
  const { fold, rows } = indexing;
  const saved = fold.callRows.get(callName(call));
  if (!saved) return;
  fold.callRows.delete(callName(call));

  const { outcome = "ok", content = "", exitCode = null } = event.data;
  const text = textOf(content);
  // The time of a result that crash repair wrote says nothing about the tool.
  const ran = saved.startedAt !== undefined && ["ok", "error", "cancelled"].includes(outcome);
  rows.update("call_rows", saved.row, {
    outcome,
    duration_ms: ran ? Math.max(0, event.time - (saved.startedAt ?? 0)) : null,
    exit_code: exitCode,
    error: outcome === "ok" ? null : cut(text, ERROR_LENGTH),
    result_seq: event.seq,
    result_chars: text.length,
  });
  rows.touch("call_rows", saved.key);
  addText(indexing, event, saved.key && `${saved.key}/result`, "result", text);
}

function describe(
  { toolRules }: Indexing,
  name: string,
  args: unknown = {},
): { fields: Partial<Tables["call_rows"]>; changedPaths: string[] } {
  const { kind, command, path, mcpServer, changedPaths } = describeCall(name, args, toolRules);
  const parsed = isRecord(args) ? 1 : 0;
  const fields = {
    name,
    args: JSON.stringify(args),
    args_parsed: parsed,
    kind,
    command,
    path,
    mcp_server: mcpServer,
  };
  return { fields, changedPaths };
}

function addChanges({ rows, session }: Indexing, call: number, paths: string[]): void {
  for (const path of paths) rows.insert("change_rows", { session, call, path });
}
