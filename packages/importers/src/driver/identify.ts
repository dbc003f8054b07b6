import { decoderFor } from "../decoding/decompressing.ts";
import { type Format, type Identity, type SourceRecord, wholeRecords } from "../format.ts";
import { formats } from "../formats.ts";
import { chunksOf, type SourceFile } from "./source-file.ts";

const READ_BYTES = 32 * 1024;

/** A file's head ends with the line that passes this offset, or after this many damaged lines. */
const HEAD_BYTES = 16 * 1024 * 1024;
const HEAD_DAMAGE = 1000;

export interface Identified {
  format: Format;
  identity: Identity;
}

export function identify(file: SourceFile): Identified | undefined {
  for (const format of formats) {
    const identity = format.identify(file.path, headOf(file, format));
    if (identity) return { format, identity };
  }
  return undefined;
}

export function* headOf(file: SourceFile, format: Format): Generator<SourceRecord> {
  const decoder = decoderFor(file, format.decoder());
  let damaged = 0;

  for (const { offset, bytes } of chunksOf(file, 0, file.size, READ_BYTES)) {
    for (const line of decoder.push(bytes)) {
      yield* wholeRecords(line, format);
      if (line.damage !== undefined) damaged++;
      if (damaged >= HEAD_DAMAGE || (offset >= HEAD_BYTES && line.damage === undefined)) return;
    }
  }
  for (const line of decoder.end()) yield* wholeRecords(line, format);
}
