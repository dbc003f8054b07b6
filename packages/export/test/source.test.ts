import { posix } from "node:path";
import { Layout, LogReader, LogWriter, sha256 } from "@turnlog/log";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.ts";
import { documentName, placeFiles } from "../src/file-names.ts";
import { exportSession } from "../src/index.ts";

/** Each capture is an offset, the text that is kept and, if that was redacted, the text that the file had. */
async function sourceOf(captures, header = { importerVersion: 1 }) {
  const paths = new Layout(scratch()).session("S");
  await using writer = await LogWriter.stage(paths, header);
  for (const [offset, text, original = text] of captures) {
    const blob = writer.attach(Buffer.from(text));
    const data = { path: "/a.jsonl", offset, length: original.length, digest: sha256(original), blob };
    writer.append({ type: "source.captured", data });
  }
  await writer.publish();

  using log = new LogReader(paths);
  const warnings = [];
  let text = "";
  for await (const piece of exportSession(
    "source",
    { log },
    { onWarning: (message) => warnings.push(message) },
  ))
    text += piece;
  return { text, warnings };
}

test("the source is the newest version of the file", async () => {
  expect(
    await sourceOf([
      [0, "old"],
      [0, "ne"],
      [2, "w\r\n"],
    ]),
  ).toEqual({ text: "new\r\n", warnings: [] });
});

test("a redacted source warns that it is not exact", async () => {
  const source = await sourceOf([
    [0, "***", "secret"],
    [6, "!"],
  ]);
  expect(source).toEqual({ text: "***!", warnings: [expect.stringContaining("not exact")] });
});

test("where there is no whole source, the error says why", async () => {
  const inline = { importerVersion: 1, parent: { session: "PARENT", relation: "subagent" } };
  await expect(sourceOf([], {})).rejects.toThrow("was recorded");
  await expect(sourceOf([], inline)).rejects.toThrow("session PARENT");
  await expect(
    sourceOf([
      [0, "a"],
      [5, "b"],
    ]),
  ).rejects.toThrow("are lost");
});

test("names never collide or lead outside their folder", () => {
  const path = fc
    .array(fc.constantFrom("..", ".", "/", "\\", "a", "A", "\0", "C:"))
    .map((parts) => parts.join(""));
  const property = fc.property(fc.array(path), (paths) => {
    const names = placeFiles(paths.map((path, index) => ({ session: `S${index}`, path }))).map(
      ({ name }) => name,
    );
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(paths.length);
    for (const name of names) expect(posix.resolve("/out", name)).toBe(`/out/${name}`);
  });
  fc.assert(property, { seed: 1 });
  expect(documentName("ID", "../Fix: the 构建\n", ".md")).toBe("fix-the-构建-ID.md");
});
