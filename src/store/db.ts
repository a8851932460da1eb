import { type Kysely, sql } from "kysely";
import { Refusal } from "../errors.ts";
import type { Tables } from "./tables.ts";

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>;

/**
 * Runs `work` atomically, and alone among all processes. It joins a transaction that is already open.
 * Inside, use only the `db` that `work` is given: SQLite has one connection, and the outer one would wait for ever.
 */
export function transact<Result>(db: Db, work: (db: Db) => Promise<Result>): Promise<Result> {
  if (db.isTransaction) return work(db);
  return db
    .transaction()
    .execute(async (transaction) => {
      // Writing first takes SQLite's write lock, or PostgreSQL's lock on this one row, before anything is read.
      await sql`update store_version set version = version`.execute(transaction);
      return work(transaction);
    })
    .catch((error) => (error instanceof BeginAgain ? transact(db, work) : Promise.reject(error)));
}

/**
 * A run's connection to PostgreSQL was lost in a transaction, perhaps just after the commit.
 * So whatever a run writes must be harmless to write twice.
 */
export class BeginAgain extends Error {}

/** Splits rows so that no statement passes the databases' limits on parameters. */
export function* inChunks<Row>(rows: readonly Row[], size = 500): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}

/** PostgreSQL does not answer. That says nothing about the statement, and may pass. */
export class Unreachable extends Refusal {}
