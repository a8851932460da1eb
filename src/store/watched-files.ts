import { sql } from "kysely";
import { type Db, inChunks } from "./db.ts";

/** One job's view of one machine's files. `machine` is empty unless the store can be shared. */
export interface WatchKey {
  machine: string;
  job: string;
}

export interface WatchesTable extends WatchKey {
  /** JSON: which files the job watched when it last started. */
  selection: string;
}

/** A file as the job last heard of it. */
export interface WatchedFile {
  /** Relative to the project if it lies inside, so that the project can move. */
  path: string;
  /** While this stays the same, so does the content. */
  stamp: string;
  hash: string;
  hashed_at: number;
}

export type WatchedFilesTable = WatchKey & WatchedFile;

export async function readWatches(db: Db, machine: string): Promise<Map<string, string>> {
  const rows = await db.selectFrom("watches").selectAll().where("machine", "=", machine).execute();
  return new Map(rows.map(({ job, selection }) => [job, selection]));
}

export async function hasWatches(db: Db): Promise<boolean> {
  return (await db.selectFrom("watches").select("job").limit(1).execute()).length > 0;
}

export async function writeWatch(db: Db, key: WatchKey, selection: string): Promise<void> {
  await db
    .insertInto("watches")
    .values({ ...key, selection })
    .onConflict((conflict) => conflict.columns(["machine", "job"]).doUpdateSet({ selection }))
    .execute();
}

export async function forgetWatch(db: Db, key: WatchKey): Promise<void> {
  for (const table of ["watches", "watched_files"] as const) {
    await db.deleteFrom(table).where("machine", "=", key.machine).where("job", "=", key.job).execute();
  }
}

export function readStamps(db: Db, key: WatchKey): Promise<Pick<WatchedFile, "path" | "stamp">[]> {
  return db
    .selectFrom("watched_files")
    .select(["path", "stamp"])
    .where((file) => file.and(key))
    .execute();
}

export async function readWatchedFiles(
  db: Db,
  key: WatchKey,
  paths: string[],
): Promise<Map<string, WatchedFile>> {
  const files = new Map<string, WatchedFile>();
  for (const chunk of inChunks(paths)) {
    const rows = await db
      .selectFrom("watched_files")
      .select(["path", "stamp", "hash", "hashed_at"])
      .where((file) => file.and(key))
      .where("path", "in", chunk)
      .execute();
    for (const row of rows) files.set(row.path, row);
  }
  return files;
}

export async function writeWatchedFiles(db: Db, key: WatchKey, files: WatchedFile[]): Promise<void> {
  const latest = {
    stamp: sql<string>`excluded.stamp`,
    hash: sql<string>`excluded.hash`,
    hashed_at: sql<number>`excluded.hashed_at`,
  };
  for (const chunk of inChunks(files)) {
    await db
      .insertInto("watched_files")
      .values(chunk.map((file) => ({ ...key, ...file })))
      .onConflict((conflict) => conflict.columns(["machine", "job", "path"]).doUpdateSet(latest))
      .execute();
  }
}

export async function forgetWatchedFiles(db: Db, key: WatchKey, paths: string[]): Promise<void> {
  for (const chunk of inChunks(paths)) {
    await db
      .deleteFrom("watched_files")
      .where((file) => file.and(key))
      .where("path", "in", chunk)
      .execute();
  }
}
