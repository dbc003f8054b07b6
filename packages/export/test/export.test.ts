import fs from "node:fs";
import { Layout, LogReader, LogWriter, sha256 } from "@turnlog/log";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { exportSession, printable } from "../src/index.ts";
import { codeSpan, fenced, inline, quoted } from "../src/markdown-text.ts";

const user = (content) => ({ type: "user.message", data: { content } });
const reply = (content) => ({ type: "assistant.message", data: { content } });
const call = (name, args) => ({ type: "tool.call", data: { callId: "c", name, args } });
const result = (content, outcome) => ({ type: "tool.result", data: { callId: "c", content, outcome } });

async function logOf(events) {
  const paths = new Layout(scratch()).session("S");
  await using writer = await LogWriter.stage(paths, { cwd: "/shop" });
  for (const event of typeof events === "function" ? events(writer) : events) writer.append(event);
  await writer.publish();
  return paths;
}

async function exported(format, paths, { title = "A title", ...options } = {}) {
  using log = new LogReader(paths);
  const pieces = [];
  for await (const piece of exportSession(format, { log, title }, options)) pieces.push(Buffer.from(piece));
  return Buffer.concat(pieces).toString();
}

test("jsonl of a session with no blobs is its log, up to the seq asked for", async () => {
  const paths = await logOf([user("Hello \u2028 \0"), reply("Hi")]);
  const log = fs.readFileSync(paths.log, "utf8");

  expect(await exported("jsonl", paths)).toBe(log);
  expect(await exported("jsonl", paths, { at: 1 })).toBe(`${log.split("\n", 2).join("\n")}\n`);
  await expect(exported("jsonl", paths, { reasoning: false })).rejects.toThrow("the whole log");
});

test("jsonl holds each blob once, readable, and with the bytes that its digest names", async () => {
  const large = `needle\u2028${"x".repeat(50_000)}`;
  const paths = await logOf((writer) => [
    result(large),
    result(large),
    { type: "log.damaged", data: { reason: "torn", blob: writer.attach(Buffer.from("\ufeffhalf a line")) } },
    { type: "log.damaged", data: { reason: "torn", blob: writer.attach(Buffer.of(0xff, 0)) } },
  ]);
  const log = fs.readFileSync(paths.log, "utf8");
  const text = await exported("jsonl", paths);
  const blobs = text.slice(log.length).trimEnd().split("\n").map(JSON.parse);

  expect(text.startsWith(log)).toBe(true);
  expect(blobs).toMatchObject([
    { type: "blob", citedBy: 1, value: large, digest: sha256(JSON.stringify(blobs[0].value)) },
    { type: "blob", citedBy: 3, digest: sha256(blobs[1].text) },
    { type: "blob", citedBy: 4, digest: sha256(Buffer.from(blobs[2].base64, "base64")) },
  ]);
});

test.each(["jsonl", "markdown", "html"])("%s warns of damage and goes on", async (format) => {
  const paths = await logOf([user("first"), reply("spoilt"), user("last words")]);
  fs.writeFileSync(paths.log, fs.readFileSync(paths.log, "utf8").replace("spoilt", "spoilT"));
  const warnings = [];

  expect(await exported(format, paths, { onWarning: (message) => warnings.push(message) })).toContain(
    "last words",
  );
  expect(warnings).toEqual([expect.stringContaining("damaged at seq 2")]);
});

test.each(["markdown", "html"])(
  "%s marks what happened, and can leave out reasoning and output",
  async (format) => {
    const paths = await logOf([
      user("Clean up"),
      reply([{ type: "reasoning", text: "pondering" }]),
      call("bash", { command: "rm -r build" }),
      { type: "tool.decision", data: { callId: "c", decision: "denied", by: "policy" } },
      result("the output", "denied"),
      user("A wrong turn"),
      { type: "context.set", data: { reason: "rewind", base: 5 } },
      {
        type: "context.set",
        data: { reason: "compaction", items: [{ role: "user", content: "the summary" }] },
      },
    ]);

    const whole = await exported(format, paths);
    for (const text of ["pondering", "the output", "Denied by policy", "Rewound to seq 5", "the summary"]) {
      expect(whole).toContain(text);
    }
    const bare = await exported(format, paths, { reasoning: false, toolOutput: false });
    expect(bare).toContain("rm -r build");
    expect(bare).not.toMatch(/pondering|the output/);
  },
);

test("html has no element, link or load that came from the log", async () => {
  const hostile = `"><script>x</script><iframe src=x> ![i](http://x.test/i.png) [l](javascript:x) \x1b]0;t\x07`;
  const svg = { type: "file", mediaType: "image/svg+xml", data: "AAAA", name: hostile };
  const events = [user(hostile), reply(hostile), call(hostile, { [hostile]: hostile }), result([svg])];
  const html = await exported("html", await logOf(events), { title: hostile });

  expect(html).not.toMatch(/<script|<iframe|<img|href="javascript/);
  expect(html).not.toContain("\x1b");
  const style = /<style>(.*)<\/style>/s.exec(html)[1];
  expect(html).toContain(
    `default-src 'none'; style-src 'sha256-${Buffer.from(sha256(style), "hex").toString("base64")}'`,
  );
});

const pieces = [
  "```",
  "````",
  "~~~",
  "`",
  "\n",
  "\r",
  "\r\n",
  "\t",
  " ",
  "## Turn 9",
  "---",
  "<div>",
  "<!--",
  "x",
];
const more = ["</blockquote>", "![a](b)", "[a]: b", "- ", "\\", "\u2028", "\x1b[0m", "*", "|"];
const markup = fc.array(fc.constantFrom(...pieces, ...more)).map((parts) => parts.join(""));

test("no text adds to the structure of a Markdown document", () => {
  const parser = new MarkdownIt({ html: true });
  const property = fc.property(markup, (text) => {
    const blocks = [`# a ${inline(text)}`, quoted(text), fenced(text), `b ${codeSpan(text)}`, "## End"];
    const tokens = parser.parse(blocks.join("\n\n"), {});
    const top = tokens.filter(({ level, nesting }) => level === 0 && nesting >= 0).map(({ tag }) => tag);

    expect(top.join()).toMatch(/^h1,(blockquote|code),code,p,h2$/);
    expect(
      tokens.flatMap((token) => token.children ?? token).filter(({ type }) => /html|image/.test(type)),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("printable text spells out controls, and drops colour codes", () => {
  expect(printable("\x1b[31mred\x1b[0m\r\n\x1b[2J\x9b\u202e\r\ta")).toBe(
    "red\n\\u001b[2J\\u009b\\u202e\\u000d\ta",
  );
});
