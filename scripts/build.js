// The quick build: bundles only. Usage: node scripts/build.js [ENTRY… | web]
import { bundle } from "./bundle.js";
import { entries } from "./entries.js";

const names = process.argv.slice(2);

if (names.includes("web")) await (await import("./build-web.js")).buildWeb();
else await bundle(entries.filter(({ name }) => names.length === 0 || names.includes(name)));
