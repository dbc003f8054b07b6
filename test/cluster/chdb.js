import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const VERSION = "3.4.0";
const FOLDER = fileURLToPath(new URL(`../../node_modules/.cache/chdb-${VERSION}`, import.meta.url));

/** Loads `chdb/connection`. At 543 MB it is no dependency, and is fetched on first use. */
export function loadChdb() {
  const fetched = join(FOLDER, "fetched");
  if (!fs.existsSync(fetched)) {
    fs.mkdirSync(FOLDER, { recursive: true });
    fs.writeFileSync(join(FOLDER, "package.json"), '{ "private": true }\n');
    const args = [
      "install",
      `chdb@${VERSION}`,
      "--prefix",
      FOLDER,
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
    ];
    execFileSync("npm", args, { cwd: FOLDER, stdio: "inherit" });
    fs.writeFileSync(fetched, "");
  }
  return createRequire(fetched)("chdb/connection");
}
