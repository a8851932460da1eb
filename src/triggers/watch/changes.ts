import { dirname } from "node:path";
import type { Db } from "../../store/db.ts";
import { readWatchedFiles, type WatchedFile } from "../../store/watched-files.ts";
import { type Reading, statsOf } from "./disk.ts";
import type { Tree } from "./tree.ts";
import { nameOf, type Watch } from "./watch.ts";

export const LARGEST_COPY_MB = 32;
export const ALL_COPIES_MB = 64;
export const MOST_COPIES = 5000;

/** A file whose content is not what the job last heard of. */
export interface Change {
  path: string;
  name: string;
  at: number;
  /** Missing for a file that was added. */
  before: WatchedFile | undefined;
  /** Missing for a file that was deleted. */
  now: Reading | undefined;
}

export interface Findings {
  changes: Change[];
  /** Files with a new stamp and the old content. */
  touched: WatchedFile[];
  /** Files that changed again while they were being read. */
  stirring: string[];
  /** Files whose copies do not fit in this run. */
  overflow: string[];
  /** Files whose whole watched folder is missing. */
  away: string[];
}

/** Reads these files, and compares their content with the store's. */
export async function findChanges(db: Db, watch: Watch, tree: Tree, paths: string[]): Promise<Findings> {
  const found: Findings = { changes: [], touched: [], stirring: [], overflow: [], away: [] };
  const known = await readWatchedFiles(
    db,
    watch.key,
    paths.map((path) => nameOf(watch, path)),
  );
  const keepUpTo = watch.job.workdir ? -1 : LARGEST_COPY_MB * 2 ** 20;
  const room = { bytes: ALL_COPIES_MB * 2 ** 20, files: MOST_COPIES };
  for (const path of paths) {
    const name = nameOf(watch, path);
    const before = known.get(name);
    if (!tree.stamps.has(path)) {
      tree.unreadable.delete(path);
      if (!before) continue;
      // A deletion leaves its time on the folder.
      const at = tree.attempt(path, () => statsOf(dirname(path))?.ctimeMs) ?? Date.now();
      if (tree.isDeleted(path)) found.changes.push({ path, name, at, before, now: undefined });
      else found.away.push(path);
      continue;
    }
    if (found.overflow.length > 0) {
      found.overflow.push(path);
      continue;
    }
    const now = await tree.read(path, keepUpTo);
    if (tree.unreadable.has(path)) continue;
    if (!now || now.stamp !== tree.stamps.get(path)) found.stirring.push(path);
    else if (now.hash === before?.hash) found.touched.push({ ...before, stamp: now.stamp });
    else if (now.content && (now.size > room.bytes || room.files === 0)) found.overflow.push(path);
    else {
      found.changes.push({ path, name, at: now.changedAt, before, now });
      if (now.content) Object.assign(room, { bytes: room.bytes - now.size, files: room.files - 1 });
    }
  }
  return found;
}
