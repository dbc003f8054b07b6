// The least that any importer must do: read each file, split it, and parse each line.
import fs from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];
let lines = 0;

for (const name of fs.readdirSync(folder, { recursive: true })) {
  if (!name.endsWith(".jsonl")) continue;
  for (const line of fs.readFileSync(join(folder, name), "utf8").split("\n")) {
    if (line !== "" && JSON.parse(line)) lines++;
  }
}
console.log(lines);
