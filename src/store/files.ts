import { redactBytes } from "../redaction.ts";
import { type Db, inChunks } from "./db.ts";
import type { FileKind, FilesTable } from "./tables.ts";

export interface StoredFile {
  /** A relative path. */
  name: string;
  content: Buffer;
}

export async function addFiles(db: Db, files: FilesTable[]): Promise<void> {
  for (const chunk of inChunks(files)) {
    await db
      .insertInto("files")
      .values(chunk.map((file) => ({ ...file, content: redactBytes(file.content) })))
      .execute();
  }
}

export async function replaceFiles(
  db: Db,
  owner: string,
  kind: FileKind,
  files: StoredFile[],
): Promise<void> {
  await db.deleteFrom("files").where("owner", "=", owner).where("kind", "=", kind).execute();
  await addFiles(
    db,
    files.map((file) => ({ owner, kind, ...file })),
  );
}

export function readFiles(db: Db, owner: string, kind: FileKind): Promise<StoredFile[]> {
  return db
    .selectFrom("files")
    .select(["name", "content"])
    .where("owner", "=", owner)
    .where("kind", "=", kind)
    .orderBy("name")
    .execute();
}

/** For the kinds of which a run has one file. */
export async function readFile(db: Db, owner: string, kind: FileKind): Promise<StoredFile | undefined> {
  return (await readFiles(db, owner, kind))[0];
}
