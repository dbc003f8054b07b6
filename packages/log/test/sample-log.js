import fs from "node:fs";
import { newId } from "@turnlog/events";
import { expect } from "vitest";
import { Layout, LogReader, LogWriter, seal } from "../src/index.ts";

export const said = (content) => ({ type: "user.message", data: { content } });

export const numbered = (count) => Array.from({ length: count }, (_, index) => said(`message ${index + 1}`));

export const failure = (code, text = "") =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

/** A published log in the store `dir`: a header, then `events` from seq 1. */
export async function writeLog(dir, events = []) {
  const paths = new Layout(dir).session(newId());
  await using writer = await LogWriter.stage(paths, { cwd: "/project" }, 1000);
  for (const event of events) writer.append({ time: 2000, ...event });
  await writer.publish();
  return paths;
}

/** A log as another program might write it: these objects, chained, and checked by nobody. */
export function forgeLog(dir, records) {
  const paths = new Layout(dir).session(newId());
  fs.mkdirSync(paths.folder, { recursive: true });
  let previous = "";
  for (const [seq, record] of records.entries()) {
    const { text, hash } = seal(JSON.stringify({ seq, time: 0, ...record }).slice(0, -1), previous);
    fs.appendFileSync(paths.log, text);
    previous = hash;
  }
  return paths;
}

export function readLog(paths) {
  using log = new LogReader(paths);
  return [...log.entries()];
}

/** Each entry's seq, or "!" for damage. */
export const shapeOf = (entries) => [...entries].map((entry) => (entry.type === "damage" ? "!" : entry.seq));

export function editLines(paths, edit) {
  const lines = fs.readFileSync(paths.log, "utf8").split("\n").slice(0, -1);
  edit(lines);
  fs.writeFileSync(paths.log, lines.map((line) => `${line}\n`).join(""));
}

export function editText(paths, from, to) {
  fs.writeFileSync(paths.log, fs.readFileSync(paths.log, "utf8").replace(from, to));
}
