import { posix } from "node:path";

const LONGEST_PATH = 4096;
/** Every relative path of a script takes a copy of its folder. */
const LONGEST_FOLDER = 512;
const HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
const HOME_OF_FOLDER = /^(\/[a-z])?\/(Users|home)\/[^/]+|^\/root(?=\/|$)/;

/**
 * An absolute path with forward slashes, `C:\x` as `/c/x`. It is worked out from text alone, since the log may be
 * another machine's, and is undefined where the text does not tell.
 */
export function resolvePath(path: string, folder?: string): string | undefined {
  if (path.length > LONGEST_PATH) return undefined;
  const plain = path
    .replaceAll("\\", "/")
    .replace(/^([a-z]):(?=\/)/i, (_, drive: string) => `/${drive.toLowerCase()}`)
    .replace(HOME, () => HOME_OF_FOLDER.exec(folder ?? "")?.[0] ?? "/~");

  if (plain.startsWith("/")) return posix.resolve(plain);
  if (folder === undefined || folder.length > LONGEST_FOLDER || /^[$`]/.test(plain)) return undefined;
  return posix.resolve(folder, plain);
}

/** Letter case is ignored, as it is on macOS and Windows. */
export function isInside(path: string, folder: string): boolean {
  return folder === "/" || `${path}/`.toLowerCase().startsWith(`${folder}/`.toLowerCase());
}
