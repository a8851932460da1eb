import { lstat, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import { isWithin } from "../paths.ts";
import type { StoredFile } from "../store/files.ts";

const MOST_FILES = 1000;
const MOST_MB = 100;

export async function writeFolder(folder: string, files: StoredFile[]): Promise<void> {
  for (const { name, content } of files) {
    const path = join(folder, name);
    if (!isWithin(folder, path)) throw new Refusal(`The stored file name "${name}" leads out of its folder.`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
}

/** Reads the named files, or else all. Links are left out: they could point anywhere. */
export async function readFolder(folder: string, names?: string[]): Promise<StoredFile[]> {
  const files: StoredFile[] = [];
  let bytes = 0;
  for (const name of names ?? (await readdir(folder, { recursive: true }))) {
    const stats = await lstat(join(folder, name)).catch(() => undefined);
    if (!stats?.isFile()) continue;
    bytes += stats.size;
    if (files.length >= MOST_FILES || bytes > MOST_MB * 2 ** 20) {
      throw new Refusal(
        `A run can keep at most ${MOST_FILES} files and ${MOST_MB} MB. Leave less in {{out}}.`,
      );
    }
    files.push({ name, content: await readFile(join(folder, name)) });
  }
  return files;
}
