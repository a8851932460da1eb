import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { badFile, UsageError } from "../../errors.ts";
import type { Source } from "../source.ts";
import { type ExportSettings, exportTable, readExport } from "./read.ts";

const MAX_MEGABYTES = 200;
/** Anything else in a folder has to be an export: to pass over one would understate the week. */
const NOT_AN_EXPORT = /^(?:\.|~\$|readme|thumbs\.db$|desktop\.ini$)|\.md$/i;

/** A folder stands for the files directly in it. */
export async function readExports(paths: string[], settings: ExportSettings): Promise<Source[]> {
  const sources: Source[] = [];
  for (const path of paths) {
    for (const file of await naming(path, () => filesAt(path))) {
      sources.push(await naming(file, async () => readExport(await load(file), settings)));
    }
  }
  return sources;
}

async function filesAt(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true });
  const files = entries.filter((entry) => !entry.isDirectory() && !NOT_AN_EXPORT.test(entry.name));
  if (files.length === 0) throw new UsageError("the folder holds no export");
  return files.map(({ name }) => join(path, name)).sort();
}

async function load(path: string) {
  if (/\.(?:xlsx?|ods|numbers|pdf|zip)$/i.test(path))
    throw new UsageError("only CSV is read. Export it as CSV");
  const { size, mtime } = await stat(path);
  if (size > MAX_MEGABYTES * 1e6)
    throw new UsageError(`it is over ${MAX_MEGABYTES} MB. Export fewer days or columns`);
  return { path, table: exportTable(await readFile(path)), savedAt: mtime };
}

/** Puts the file's name in front of whatever goes wrong with it. */
export async function naming<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    throw badFile(path, cause);
  }
}
