import fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, TurnlogError } from "@turnlog/events";
import { makeDurableFolder, OWNER_FILE, syncFolder, syncRemainingFolders } from "./disk.ts";
import type { Layout } from "./layout.ts";
import { lockSession } from "./lock.ts";

/**
 * Takes a session out of the store in one step, and leaves a marker so that no import brings it back. Its
 * folder waits in `trash/`, which so says that a removal is unfinished, until `emptyTrash`.
 */
export async function moveToTrash(layout: Layout, id: string): Promise<void> {
  const paths = layout.session(id);
  using _lock = await lockSession(paths);

  try {
    await makeDurableFolder(dirname(paths.deletedMarker));
    fs.writeFileSync(paths.deletedMarker, "", { mode: OWNER_FILE });
    await syncFolder(dirname(paths.deletedMarker));

    if (!fs.existsSync(paths.folder)) return;
    await makeDurableFolder(trashOf(layout));
    fs.rmSync(join(trashOf(layout), id), { recursive: true, force: true });
    fs.renameSync(paths.folder, join(trashOf(layout), id));
    await syncFolder(trashOf(layout));
    await syncFolder(dirname(paths.folder));
  } catch (cause) {
    throw removalError([id], cause);
  }
}

/** Deletes what is in the trash, once `forget` has cleared what was derived from it. Returns the ids. */
export async function emptyTrash(layout: Layout, forget: () => Promise<void>): Promise<string[]> {
  const trash = trashOf(layout);
  if (!fs.existsSync(trash)) return [];
  const ids = fs.readdirSync(trash);

  try {
    const sessions = ids.map((id) => layout.session(id));
    for (const { caches } of sessions) fs.rmSync(caches, { recursive: true, force: true });
    if (ids.length > 0) await forget();

    // Once the trash is empty, nothing would clear again what a power loss brought back.
    const parents = sessions.flatMap(({ folder, caches }) => [
      dirname(folder),
      dirname(caches),
      layout.derived,
    ]);
    await syncRemainingFolders(parents);

    for (const id of ids) fs.rmSync(join(trash, id), { recursive: true, force: true });
    await syncFolder(trash);
  } catch (cause) {
    throw cause instanceof TurnlogError ? cause : removalError(ids, cause);
  }
  return ids;
}

function trashOf(layout: Layout): string {
  return join(layout.root, "trash");
}

function removalError(ids: string[], cause: unknown): TurnlogError {
  const what = ids.length === 1 ? `session ${ids[0]}` : "sessions";
  const advice = "Make room or mend the cause, then run `turnlog rm` again.";
  return new TurnlogError(
    "write_failed",
    `Could not finish removing ${what}: ${messageOf(cause)}. ${advice}`,
    { cause },
  );
}
