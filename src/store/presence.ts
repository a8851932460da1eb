import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import type { Service } from "../runtime.ts";
import { MINUTE } from "../time.ts";
import { isLocked, takeLock } from "./file-lock.ts";

/** This process as an owner of runs, and what it can tell of the other owners. */
export interface Presence extends Service {
  id: string;
  findDead(owners: string[]): Promise<string[]>;
}

export function announcePresence(stateFolder: string): Presence {
  const folder = join(stateFolder, "owners");
  mkdirSync(folder, { recursive: true });
  removeStaleLocks(folder);
  const id = randomBytes(8).toString("hex");
  const release = takeLock(join(folder, id));
  return {
    id,
    findDead: async (owners) => owners.filter((owner) => owner !== id && !isLocked(join(folder, owner))),
    async stop() {
      rmSync(join(folder, id), { force: true });
      release?.();
    },
  };
}

export function takeDaemonLock(stateFolder: string): Service {
  const release = takeLock(join(stateFolder, "daemon.lock"));
  if (!release) throw new Refusal(`Another runleash daemon is using ${stateFolder}. Stop it first.`);
  return { stop: async () => release() };
}

export function isDaemonRunning(stateFolder: string): boolean {
  return isLocked(join(stateFolder, "daemon.lock"));
}

function removeStaleLocks(folder: string): void {
  for (const path of readdirSync(folder).map((owner) => join(folder, owner))) {
    // A new file may belong to a process that is just about to lock it.
    const created = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (created < Date.now() - MINUTE && !isLocked(path)) rmSync(path, { force: true });
  }
}
