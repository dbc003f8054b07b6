import fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const dist = join(root, "dist");

/** Replaces a file in one step, so that a program running from `dist` never loads half of one. */
export function writeAtomically(path, text) {
  if (fs.existsSync(path) && fs.readFileSync(path, "utf8") === text) return;
  fs.mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}.tmp`;
  fs.writeFileSync(temporary, text);
  fs.renameSync(temporary, path);
}
