import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// A command asks for a reload with a file, which the daemon removes when it is done. A signal would need a
// process id, and one that was stored may by now be a stranger's.

const folderIn = (stateFolder: string) => join(stateFolder, "reload-requests");

/** Returns the test of whether it has been answered. */
export function requestReload(stateFolder: string): () => boolean {
  const request = join(folderIn(stateFolder), randomUUID());
  mkdirSync(folderIn(stateFolder), { recursive: true });
  writeFileSync(request, "");
  return () => !existsSync(request);
}

/** Each waiting request, as the function that answers it. */
export function reloadRequests(stateFolder: string): (() => void)[] {
  const folder = folderIn(stateFolder);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.map((name) => () => rmSync(join(folder, name), { force: true }));
}
