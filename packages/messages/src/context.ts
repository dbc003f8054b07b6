import type { DataOf } from "@turnlog/events";
import type { LogReader } from "@turnlog/log";
import { ContextBuilder } from "./context-builder.ts";
import { type ContextPlan, planContext } from "./context-plan.ts";
import type { Message } from "./message.ts";

export type Configuration = DataOf<"session.configured">;

/** These are half of a log's bytes, and parsing them would be half of the time. */
const NO_PART_OF_A_CONTEXT = /^(assistant\.chunk|usage\.reported|turn\.|source\.|x\.)/;

/** What the model would be sent after seq `at`, the system prompt first. It refuses damage in what it reads. */
export function readContext(log: LogReader, at = Number.POSITIVE_INFINITY): Message[] {
  const messages = buildContext(log, planContext(log, at)).messages();
  for (const { seq, data } of log.newestFirst("session.configured", at)) {
    if (data.system === undefined) continue;
    return data.system === "" ? messages : [{ role: "system", seq, content: data.system }, ...messages];
  }
  return messages;
}

export function buildContext(log: LogReader, plan: ContextPlan): ContextBuilder {
  const builder = new ContextBuilder(plan.shortened);
  for (const part of plan.parts) {
    if ("role" in part) builder.addMessage(part);
    else for (const event of log.events(part.from, part.to, NO_PART_OF_A_CONTEXT)) builder.addEvent(event);
  }
  return builder;
}

/** The settings in force after seq `at`. Each `session.configured` changes only the fields that it has. */
export function readConfiguration(log: LogReader, at?: number): Configuration {
  const configuration: Configuration = {};
  for (const { data } of [...log.newestFirst("session.configured", at)].reverse())
    Object.assign(configuration, data);
  return configuration;
}
