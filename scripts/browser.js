import fs from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)));

/** The Chromium that tests and benchmarks drive, if this machine has one. */
export const browserPath = process.env.TURNLOG_BROWSER ?? onPath.find((path) => fs.existsSync(path));
