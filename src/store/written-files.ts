import { sql } from "kysely";
import { type Db, inChunks } from "./db.ts";
import type { WrittenFilesTable } from "./tables.ts";

export async function recordWrittenFiles(db: Db, files: WrittenFilesTable[]): Promise<void> {
  const latest = {
    hash: sql<string>`excluded.hash`,
    job: sql<string>`excluded.job`,
    depth: sql<number>`excluded.depth`,
    at: sql<number>`excluded.at`,
  };
  for (const chunk of inChunks(files)) {
    await db
      .insertInto("written_files")
      .values(chunk)
      .onConflict((conflict) => conflict.column("path").doUpdateSet(latest))
      .execute();
  }
}

export async function readWrittenFiles(db: Db, paths: string[]): Promise<Map<string, WrittenFilesTable>> {
  const files = new Map<string, WrittenFilesTable>();
  for (const chunk of inChunks(paths)) {
    const rows = await db.selectFrom("written_files").selectAll().where("path", "in", chunk).execute();
    for (const row of rows) files.set(row.path, row);
  }
  return files;
}
