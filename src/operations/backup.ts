import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { loadProjectBase } from "../config/project-base.ts";
import { badFile, UsageError } from "../errors.ts";
import { openStore } from "../store/open.ts";
import { copySqlite } from "../store/sqlite.ts";

/** Writes the store as it is at one instant to a new file. It is safe while the daemon runs. */
export async function backUp(folder: string, file: string): Promise<void> {
  const project = loadProjectBase(folder);
  if (project.settings.database)
    throw new UsageError("This project's store is in PostgreSQL: back it up with pg_dump.");
  const db = await openStore(project);
  try {
    // Made first, so that it is private from the start and never takes another file's place.
    await writeFile(file, "", { flag: "wx", mode: 0o600 }).catch((error) => {
      throw badFile(file, error);
    });
    await copySqlite(db, resolve(file));
  } finally {
    await db.destroy();
  }
}
