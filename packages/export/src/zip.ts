import { type PassThrough, Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { ZipFile } from "yazl";

const OWNER_ONLY_FILE = 0o100600;

export interface ZipEntry {
  name: string;
  compress: boolean;
  /** Read to its end before the next entry is asked for. */
  pieces: Iterable<Buffer>;
}

/** A ZIP, made no faster than it is read. Past 4 GB or 65,535 entries it is a ZIP64. */
export async function* zipped(entries: Iterable<ZipEntry>): AsyncGenerator<Buffer> {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const abandoned = new AbortController();
  zip.on("error", (error) => output.destroy(error));
  const feeding = feed(zip, entries, abandoned.signal).catch((error) => output.destroy(error));

  try {
    yield* output;
  } finally {
    abandoned.abort();
    await feeding;
  }
}

async function feed(zip: ZipFile, entries: Iterable<ZipEntry>, signal: AbortSignal): Promise<void> {
  for (const { name, compress, pieces } of entries) {
    const stream = Readable.from(pieces, { objectMode: false });
    zip.addReadStream(stream, name, { compress, mode: OWNER_ONLY_FILE });
    await finished(stream, { signal }).finally(() => stream.destroy());
  }
  zip.end();
}
