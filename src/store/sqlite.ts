import { createRequire } from "node:module";
import Database from "better-sqlite3";
import { Kysely, type SqliteDatabase, SqliteDialect, sql } from "kysely";
import { messageOf, Refusal } from "../errors.ts";
import type { Db } from "./db.ts";
import { migrate } from "./migrate.ts";

/** The library's JavaScript is bundled, so its version is pinned to keep the two halves alike. */
const ADDON = "better-sqlite3/build/Release/better_sqlite3.node";

const MOST_STATEMENTS = 200;
/** A longer one is a bulk insert or a long list, and seldom comes again. */
const LONGEST_KEPT = 1000;

export function connectSqlite(path: string, options?: Database.Options): Database.Database {
  try {
    const nativeBinding = createRequire(import.meta.url).resolve(ADDON);
    return new Database(path, { ...options, nativeBinding });
  } catch (error) {
    if (!/Cannot find module|NODE_MODULE_VERSION/.test(messageOf(error))) throw error;
    throw new Refusal(
      "better-sqlite3 is not built for this Node: npm skipped its install script, or Node has changed since. Run `npm rebuild better-sqlite3`, or install runleash again with `--allow-scripts=better-sqlite3`.",
    );
  }
}

export async function openSqlite(path: string): Promise<Db> {
  const database = connectSqlite(path, { timeout: 10_000 });
  database.pragma("journal_mode = WAL");
  database.pragma("synchronous = FULL");
  // Otherwise an insert of many rows writes its undo log to a file.
  database.pragma("temp_store = MEMORY");
  // At the default of 1000 pages, a burst of webhooks spends most of its time on checkpoints.
  database.pragma("wal_autocheckpoint = 8000");
  const db: Db = new Kysely({ dialect: new SqliteDialect({ database: keepingStatements(database) }) });
  await migrate(db, { serial: "integer primary key autoincrement", bytes: "blob", text: "text" });
  return db;
}

export async function copySqlite(db: Db, path: string): Promise<void> {
  await sql`vacuum into ${path}`.execute(db);
}

/** Kysely prepares each query anew, which takes as long as running it. */
function keepingStatements(database: Database.Database): SqliteDatabase {
  const kept = new Map<string, Database.Statement>();
  return {
    close: () => database.close(),
    prepare(query) {
      if (kept.size >= MOST_STATEMENTS) kept.clear();
      const statement = kept.get(query) ?? database.prepare(query);
      if (query.length <= LONGEST_KEPT) kept.set(query, statement);
      return statement;
    },
  };
}
