import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import xxhash from "xxhash-wasm";
import { ZstdStream } from "../src/decoding/zstd-stream.ts";
import { FILE, lines, reply, setUp, user } from "./transcripts.ts";

const { h64Raw } = await xxhash();

/** What the zstd program makes of "abcdefgh " 5,000 times and a newline. */
const COMPRESSED = Buffer.from("KLUv/QRYlQAAUGFiY2RlZmdoIAoBALwv6uUIJCmfLg==", "base64");

/** A frame of one raw block, with a checksum and no declared size. */
function frame(text) {
  const content = Buffer.from(text);
  const bytes = Buffer.concat([Buffer.from("28b52ffd0458000000", "hex"), content, Buffer.alloc(4)]);
  bytes.writeUIntLE((content.length << 3) | 1, 6, 3);
  bytes.writeUInt32LE(Number(BigInt.asUintN(32, h64Raw(content))), bytes.length - 4);
  return bytes;
}

function decode(bytes, size = bytes.length) {
  const stream = new ZstdStream();
  const pieces = [];
  for (let at = 0; at < bytes.length; at += size) pieces.push(...stream.push(bytes.subarray(at, at + size)));
  return [...pieces, ...stream.end()]
    .map((piece) => (Buffer.isBuffer(piece) ? piece.toString() : "!"))
    .join("");
}

test("every frame is read, however the bytes arrive, and a magic number in data is data", () => {
  const magic = Buffer.from("28b52ffd", "hex");
  const skippable = Buffer.from("502a4d1802000000ffff", "hex");
  const bytes = Buffer.concat([frame("a"), skippable, COMPRESSED, frame(magic), frame("z")]);
  for (const size of [1, 2, 7, 1000])
    expect(decode(bytes, size)).toBe(`a${"abcdefgh ".repeat(5000)}\n${magic}z`);
});

test("a frame that is cut or changed is the only loss, and is reported", () => {
  const middle = frame("the middle one");
  const harmed = fc.oneof(
    fc.integer({ min: 1, max: middle.length - 1 }).map((length) => middle.subarray(0, length)),
    fc.integer({ min: 6, max: middle.length - 1 }).map((at) => middle.with(at, middle[at] ^ 0x10)),
  );
  const property = fc.property(harmed, fc.integer({ min: 1, max: 50 }), (bytes, size) => {
    expect(decode(Buffer.concat([frame("a"), bytes, frame("y"), frame("z")]), size)).toBe("a!yz");
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

const written = lines([user("a", "One"), reply("b", "1"), user("c", "Two"), reply("d", "2")]);

test("a compressed log imports in pieces, and the receipt says where it is cut", async () => {
  const store = setUp();
  const bytes = Buffer.concat(written.map(frame));
  store.write(bytes.subarray(0, -9));
  expect((await store.run()).problems).toMatchObject([
    { line: 4, message: expect.stringMatching(/zstd frame at byte \d+ is cut short/) },
  ]);

  store.write(bytes);
  expect(await store.run()).toMatchObject({ lines: { read: 1, stored: 1 }, problems: [] });
  expect(store.dataOf("assistant.message")).toHaveLength(2);
});

test("a log that is compressed later, under another name, is the same session", async () => {
  const store = setUp();
  const plain = store.write(written.slice(0, 2));
  await store.run();
  fs.rmSync(plain);

  store.write(frame(written.slice(0, 2).join("")), `archive/${FILE}`);
  expect(await store.run()).toMatchObject({ sessions: 0, problems: [] });
  store.write(frame(written.join("")), `archive/${FILE}`);
  expect(await store.run()).toMatchObject({ sessions: 1, problems: [] });
  expect(store.layout.sessionIds()).toHaveLength(1);
  expect(store.dataOf("assistant.message")).toHaveLength(2);
});
