import { chmodSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ProjectBase } from "../config/project-base.ts";
import { Refusal } from "../errors.ts";
import type { Db } from "./db.ts";
import { openSqlite } from "./sqlite.ts";

export async function openStore(project: ProjectBase): Promise<Db> {
  makeStateFolder(project.stateFolder);
  const url = databaseUrl(project);
  return url
    ? (await import("./postgres.ts")).openPostgres(url)
    : openSqlite(sqlitePath(project.stateFolder));
}

export function databaseUrl({ settings, secrets }: ProjectBase): string | undefined {
  return settings.database && secrets.read(settings.database);
}

export function sqlitePath(stateFolder: string): string {
  return join(stateFolder, "runleash.db");
}

export function makeStateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = statSync(folder);
  // Files that root left in the service's state would lock the service out of it.
  if (uid !== process.getuid?.()) {
    throw new Refusal(
      `${folder} belongs to another user. Run this as its owner: sudo -u '#${uid}' runleash ...`,
    );
  }
  if (mode & 0o077) chmodSync(folder, 0o700);
}
