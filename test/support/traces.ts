import fs from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

/** The files under `folder` that hold `text`, in any letter case, as they are or decompressed. */
export function filesHolding(folder, text) {
  return fs.readdirSync(folder, { recursive: true }).filter((name) => {
    const path = join(folder, name);
    if (!fs.statSync(path).isFile()) return false;
    const bytes = fs.readFileSync(path);
    const plain = bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes;
    return plain.toString("latin1").replaceAll("\0", "").toLowerCase().includes(text.toLowerCase());
  });
}
