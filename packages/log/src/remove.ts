import fs from "node:fs";
import { dirname, join } from "node:path";
import { makeDurableFolder, OWNER_FILE, syncFolder } from "./disk.ts";
import type { Layout } from "./layout.ts";
import { lockSession } from "./lock.ts";

/**
 * Takes a session out of the store in one step, and leaves a marker so that no import brings it back. Its
 * folder waits in `trash/`, which so says that a removal is unfinished, until `emptyTrash`.
 */
export async function moveToTrash(layout: Layout, id: string): Promise<void> {
  const paths = layout.session(id);
  using _lock = await lockSession(paths);

  await makeDurableFolder(dirname(paths.deletedMarker));
  fs.writeFileSync(paths.deletedMarker, "", { mode: OWNER_FILE });
  await syncFolder(dirname(paths.deletedMarker));

  if (!fs.existsSync(paths.folder)) return;
  await makeDurableFolder(trashOf(layout));
  fs.rmSync(join(trashOf(layout), id), { recursive: true, force: true });
  fs.renameSync(paths.folder, join(trashOf(layout), id));
  await syncFolder(trashOf(layout));
  await syncFolder(dirname(paths.folder));
}

/** Deletes what is in the trash, once `forget` has cleared what was derived from it. Returns the ids. */
export async function emptyTrash(layout: Layout, forget: () => Promise<void>): Promise<string[]> {
  const trash = trashOf(layout);
  const ids = fs.existsSync(trash) ? fs.readdirSync(trash) : [];
  if (ids.length === 0) return ids;

  for (const id of ids) fs.rmSync(layout.session(id).caches, { recursive: true, force: true });
  await forget();
  for (const id of ids) fs.rmSync(join(trash, id), { recursive: true, force: true });
  await syncFolder(trash);
  return ids;
}

function trashOf(layout: Layout): string {
  return join(layout.root, "trash");
}
