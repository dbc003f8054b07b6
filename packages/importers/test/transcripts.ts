import fs from "node:fs";
import { dirname, join } from "node:path";
import { derivedId, textOf } from "@turnlog/events";
import { Layout, LogReader, lockSession, resumeLog } from "@turnlog/log";
import { readContext } from "@turnlog/messages";
import { scratch } from "../../../test/support/scratch.ts";
import { importLogs } from "../src/index.ts";

export const SESSION = "11111111-1111-4111-8111-111111111111";
export const FILE = `${SESSION}.jsonl`;
export const START = Date.parse("2026-03-01T10:00:00Z");

export const idOf = (sourceId) => derivedId("claude-code", sourceId);

export const user = (uuid, content, more = {}) => ({ type: "user", uuid, message: { content }, ...more });

export const reply = (
  uuid,
  block,
  { id = `msg_${uuid}`, output = 5, model = "claude-test", ...more } = {},
) => ({
  type: "assistant",
  uuid,
  message: {
    id,
    model,
    content: [typeof block === "string" ? { type: "text", text: block } : block],
    usage: { input_tokens: 10, output_tokens: output },
  },
  ...more,
});

export const call = (id, input = { command: "ls" }, name = "Bash") => ({ type: "tool_use", id, name, input });

export const result = (uuid, id, content, { isError = false, ...more } = {}) =>
  user(uuid, [{ type: "tool_result", tool_use_id: id, content, is_error: isError }], more);

/** Records as lines. Unless it says otherwise, each follows the one before, a second later. */
export function lines(records) {
  return records.map((record, index) => {
    const parentUuid = records[index - 1]?.uuid ?? null;
    const timestamp = new Date(START + index * 1000).toISOString();
    return `${JSON.stringify({ parentUuid, sessionId: SESSION, cwd: "/app", timestamp, ...record })}\n`;
  });
}

/** An empty store beside an empty folder of sources. */
export function setUp() {
  const root = scratch();
  const sources = join(root, "sources");
  const layout = new Layout(join(root, "store"));
  const env = { HOME: sources };
  fs.mkdirSync(sources);

  function read(id, reader) {
    using log = new LogReader(layout.session(id));
    return reader(log);
  }
  const events = (id = idOf(SESSION)) => read(id, (log) => [...log.events()]);

  function write(content, name = FILE) {
    const path = join(sources, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, Array.isArray(content) ? content.join("") : content);
    return path;
  }

  return {
    sources,
    layout,
    write,
    events,
    run: (paths = [sources], options = {}) => importLogs(layout, paths, { env, ...options }),
    add: (content, name = FILE) => importLogs(layout, [write(content, name)], { env }),
    dataOf: (type, id?) => events(id).flatMap((event) => (event.type === type ? [event.data] : [])),
    context: (id = idOf(SESSION)) => read(id, readContext).map((message) => textOf(message.content)),

    async annotate(...facts) {
      const paths = layout.session(idOf(SESSION));
      using _lock = await lockSession(paths);
      await using writer = await resumeLog(paths);
      for (const fact of facts) writer.append(fact);
      await writer.flush();
    },

    /** All that the store says, apart from seqs, hashes and captures. */
    views: () =>
      layout
        .sessionIds()
        .sort()
        .map((id) => {
          const [{ time, data }, ...rest] = events(id);
          const facts = rest.filter((event) => event.type !== "source.captured");
          return {
            header: [id, time, data.cwd, data.parent],
            facts: facts.map(({ seq, hash, data, ...fact }) => ({ ...fact, data: data.reason ?? data })),
            context: read(id, readContext).map(({ seq, ...message }) => message),
          };
        }),
  };
}
