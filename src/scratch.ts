import { mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const prefixOf = (tag: string) => `runleash-run-${tag}-`;

/** A private folder outside the project and the state, named so that it can be found after a crash. */
export async function makeScratch(tag: string): Promise<string> {
  return realpath(await mkdtemp(join(tmpdir(), prefixOf(tag))));
}

export async function removeScratch(tag: string): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    if (name.startsWith(prefixOf(tag))) await removeFolder(join(tmpdir(), name));
  }
}

/** A folder that will not go, because a step made part of it read-only say, is no reason to fail a run. */
export async function removeFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true }).catch(() => undefined);
}
