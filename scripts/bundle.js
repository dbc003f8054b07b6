import fs from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { dist, root, writeAtomically } from "./dist.js";

/** Bundles the workspace into `dist`. Chunks are named by their content, so earlier builds keep running. */
export async function bundle(entries) {
  const manifest = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: entries.map(({ name, source }) => ({ in: source, out: name })),
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    outdir: dist,
    write: false,
    logLevel: "warning",
  }).catch(exitOnBuildError);

  // Entries go last: each then finds all its chunks in place.
  const isEntry = ({ path }) => entries.some(({ name }) => basename(path) === `${name}.js`);
  const inOrder = outputFiles.toSorted((a, b) => isEntry(a) - isEntry(b));
  for (const { path, text } of inOrder) writeAtomically(path, text);
}

/** esbuild has already printed these errors, better than a stack trace would. */
function exitOnBuildError(error) {
  if (!error.errors) throw error;
  process.exit(1);
}
