// The quick build: bundles only. Usage: node scripts/build.js [ENTRY…]
import fs from "node:fs";
import { join } from "node:path";
import { bundle } from "./bundle.js";
import { root } from "./dist.js";
import { entries } from "./entries.js";

const names = process.argv.slice(2);
const present = entries.filter(({ source }) => fs.existsSync(join(root, source)));

try {
  await bundle(names.length > 0 ? entries.filter(({ name }) => names.includes(name)) : present);
} catch (error) {
  // esbuild has already printed its own errors.
  if (!error.errors) throw error;
  process.exitCode = 1;
}
