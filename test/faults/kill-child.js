// Usage: node kill-child.js WORK SOURCES. It prints a line of JSON for each thing that the store acknowledges.
import fs from "node:fs";
import { openStore } from "turnlog";
import { work } from "./work.js";

const [name, sources] = process.argv.slice(2);
const { writeSync, writeFileSync } = fs;
const say = (value) => writeSync(1, `${JSON.stringify(value)}\n`);
let start;

// The work begins with its first write, so that no kill is spent on loading modules.
const announcing =
  (write) =>
  (...args) => {
    if (start === undefined) say({ begun: true });
    start ??= performance.now();
    return write(...args);
  };
fs.writeSync = announcing(writeSync);
fs.writeFileSync = announcing(writeFileSync);

const store = await openStore();
await work[name](store, sources, say);
say({ done: true, ms: performance.now() - start });
await store.close();
