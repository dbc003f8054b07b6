import fs from "node:fs";
import { join } from "node:path";
import { describeIssues, messageOf, TurnlogError } from "@turnlog/events";
import type { Layout } from "@turnlog/log";
import { TOOL_KINDS } from "@turnlog/messages";
import * as z from "zod";

const dollars = z.number().nonnegative();

const price = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: dollars.optional(),
  cacheWrite: dollars.optional(),
});

const toolRule = z.strictObject({
  kind: z.string().trim().toLowerCase().pipe(z.enum(TOOL_KINDS)),
  command: z.string().optional(),
  path: z.string().optional(),
});

const configSchema = z.strictObject({
  prices: z.record(z.string(), price).optional(),
  tools: z.record(z.string(), toolRule).optional(),
});

export type Config = z.infer<typeof configSchema>;

/** The store's `config.json`. It lives in the store, so that every process derives the same answers. */
export function readConfig(layout: Layout): Config {
  const path = join(layout.root, "config.json");
  if (!fs.existsSync(path)) return {};

  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(fs.readFileSync(path)).trim() || "{}");
  } catch (cause) {
    throw new TurnlogError("invalid_config", `${path} is not JSON in UTF-8: ${messageOf(cause)}`, { cause });
  }
  const { data, error } = configSchema.safeParse(json);
  if (error) throw new TurnlogError("invalid_config", `${path}: ${describeIssues(error.issues)}`);
  return data;
}
