import { type Db, inChunks, transact } from "../../store/db.ts";
import {
  forgetWatchedFiles,
  readStamps,
  type WatchedFile,
  writeWatch,
  writeWatchedFiles,
} from "../../store/watched-files.ts";
import { type SelectionRules, selectFiles } from "./selection.ts";
import type { Tree } from "./tree.ts";
import { nameOf, pathOf, type Watch } from "./watch.ts";

/**
 * Fills the tree, and gives the files that may have changed while nobody was watching.
 * Files that the job did not watch before, at its first start or under older rules, are only taken note of.
 */
export async function takeUpWatch(
  db: Db,
  watch: Watch,
  tree: Tree,
  rules: { now: SelectionRules; before: SelectionRules | undefined },
): Promise<string[]> {
  const dropped: string[] = [];
  for (const { path: name, stamp } of await readStamps(db, watch.key)) {
    const path = pathOf(watch, name);
    if (tree.selection.includes(path)) tree.stamps.set(path, stamp);
    else dropped.push(name);
  }
  const differing = await tree.scan();
  if (JSON.stringify(rules.now) === JSON.stringify(rules.before)) return differing;

  const watchedBefore = rules.before ? selectFiles(watch.projectRoot, rules.before).includes : () => false;
  const stirring: string[] = [];
  const newcomers = differing.filter((path) => !watchedBefore(path));
  for (const paths of inChunks(newcomers, 5000)) {
    const files: WatchedFile[] = [];
    for (const path of paths) {
      const reading = await tree.read(path);
      if (!reading) stirring.push(path);
      else
        files.push({
          path: nameOf(watch, path),
          stamp: reading.stamp,
          hash: reading.hash,
          hashed_at: Date.now(),
        });
    }
    await transact(db, (db) => writeWatchedFiles(db, watch.key, files));
  }
  await transact(db, async (db) => {
    await forgetWatchedFiles(db, watch.key, dropped);
    await writeWatch(db, watch.key, JSON.stringify(rules.now));
  });
  return [...differing.filter(watchedBefore), ...stirring];
}
