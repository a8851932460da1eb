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
