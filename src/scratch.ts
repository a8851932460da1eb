import { mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withLinksResolved } from "./paths.ts";

/** The sandbox for Bash makes sockets in the run's folder, and a socket's whole path must fit in about 104 bytes. */
const LONGEST_ROOT_FOR_SOCKETS = 16;
const SHORT_ROOT = "/tmp";

const prefixOf = (tag: string) => `runleash-run-${tag}-`;

/** The folders that may hold the scratch folders of runs. */
export function scratchRoots(): string[] {
  return [...new Set([tmpdir(), SHORT_ROOT].map(withLinksResolved))];
}

/** A private folder outside the project and the state, named so that it can be found after a crash. */
export async function makeScratch(tag: string, { forSockets }: { forSockets: boolean }): Promise<string> {
  const isTooLong = forSockets && Buffer.byteLength(withLinksResolved(tmpdir())) > LONGEST_ROOT_FOR_SOCKETS;
  return realpath(await mkdtemp(join(isTooLong ? SHORT_ROOT : tmpdir(), prefixOf(tag))));
}

export async function removeScratch(tag: string): Promise<void> {
  for (const root of scratchRoots()) {
    for (const name of await readdir(root).catch(() => [])) {
      if (name.startsWith(prefixOf(tag))) await removeFolder(join(root, name));
    }
  }
}

/** A folder that will not go, because a step made part of it read-only say, is no reason to fail a run. */
export async function removeFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true }).catch(() => undefined);
}
