import { mkdir, readdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { reapAttempt } from "../queue/member.ts";
import type { Presence } from "../store/presence.ts";

/**
 * Notes in the state folder which attempts are under way on this machine. After a crash, another node may
 * recover the run, but only this one can end its processes, and by then the store no longer says that it should.
 */
export async function trackLeftovers(stateFolder: string, presence: Presence) {
  const home = await realpath(stateFolder);
  const folder = join(home, "attempts");
  await mkdir(folder, { recursive: true });
  return {
    async during<Result>(tag: string, work: () => Promise<Result>): Promise<Result> {
      const note = join(folder, `${presence.id}.${tag}`);
      await writeFile(note, home);
      return work().finally(() => rm(note, { force: true }));
    },
    async reap(): Promise<void> {
      for (const note of await readdir(folder)) {
        const [owner, tag] = note.split(".");
        if (!owner || !tag || (await presence.findDead([owner])).length === 0) continue;
        // In a copy of the state folder, every owner looks dead.
        const origin = await readFile(join(folder, note), "utf8").catch(() => undefined);
        if (origin === home) await reapAttempt(tag);
        await rm(join(folder, note), { force: true });
      }
    },
  };
}
