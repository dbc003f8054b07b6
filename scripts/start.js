// `npm start` runs the demo, and `npm start -- ARGS` the command line.
import { join } from "node:path";
import { root } from "./dist.js";

// npm moves to the package's folder, but relative paths mean what they did where the user typed them.
process.chdir(process.env.INIT_CWD ?? ".");

process.argv[1] = join(root, "bin/turnlog.js");
if (process.argv.length === 2) process.argv.push("demo");
await import("../bin/turnlog.js");
