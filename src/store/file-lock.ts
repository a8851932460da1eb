import { existsSync } from "node:fs";
import { codeOf } from "../errors.ts";
import { connectSqlite } from "./sqlite.ts";

// Node has no flock, but SQLite's lock is the kernel's: it goes when its process does, however that ends.

/** Returns the function that releases it, or undefined if another process holds it. */
export function takeLock(path: string): (() => void) | undefined {
  const file = connectSqlite(path, { timeout: 500 });
  if (unlessBusy(() => file.exec("pragma journal_mode = memory; begin exclusive"))) return () => file.close();
  file.close();
  return undefined;
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const file = connectSqlite(path, { timeout: 0 });
  try {
    return !unlessBusy(() => file.pragma("schema_version"));
  } finally {
    file.close();
  }
}

function unlessBusy(act: () => unknown): boolean {
  try {
    act();
    return true;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return false;
    throw error;
  }
}
