import { chunksOf, type SourceFile } from "../driver/source-file.ts";
import type { Decoder, SourceLine } from "../format.ts";
import { ZSTD_MAGIC } from "./zstd-frame.ts";
import { type Piece, ZstdStream } from "./zstd-stream.ts";

export function isCompressed(file: SourceFile): boolean {
  return file.read(0, ZSTD_MAGIC.length).equals(ZSTD_MAGIC);
}

/** `decoder`, behind zstd if the file is compressed. */
export function decoderFor(file: SourceFile, decoder: Decoder): Decoder {
  if (!isCompressed(file)) return decoder;
  const zstd = new ZstdStream();
  let number = 0;

  function* decode(pieces: Iterable<Piece>): Generator<SourceLine> {
    for (const piece of pieces) {
      if (!Buffer.isBuffer(piece)) yield { number: number + 1, records: [], ...piece };
      for (const line of Buffer.isBuffer(piece) ? decoder.push(piece) : []) {
        number = line.number;
        yield line;
      }
    }
  }

  return {
    push: (chunk) => decode(zstd.push(chunk)),
    *end() {
      yield* decode(zstd.end());
      yield* decoder.end();
    },
  };
}

/** A file's content, decompressed if need be, without what is damaged. */
export function* plainBytesOf(file: SourceFile): Generator<Buffer> {
  const zstd = isCompressed(file) ? new ZstdStream() : undefined;
  for (const { bytes } of chunksOf(file)) {
    for (const piece of zstd?.push(bytes) ?? [bytes]) if (Buffer.isBuffer(piece)) yield piece;
  }
  for (const piece of zstd?.end() ?? []) if (Buffer.isBuffer(piece)) yield piece;
}
