// The quick build: bundles only. Usage: node scripts/build.js [ENTRY…]
import { bundle } from "./bundle.js";
import { entries } from "./entries.js";

const names = process.argv.slice(2);

await bundle(entries.filter(({ name }) => names.length === 0 || names.includes(name)));
