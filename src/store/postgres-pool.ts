import { setTimeout as sleep } from "node:timers/promises";
import type { PostgresPool, PostgresPoolClient } from "kysely";
import pg from "pg";
import { messageOf } from "../errors.ts";
import { SECOND } from "../time.ts";
import { BeginAgain, Unreachable } from "./db.ts";

export interface PoolOptions {
  connections?: number;
  /** How long a statement may go unanswered. */
  timeout?: number;
  /** While this is true, a statement or a transaction that meets an outage waits for the database, and goes again. */
  isPatient?(): boolean;
}

/** The errors that say nothing about the statement: the server is stopping, is now a standby, or broke a tie. */
const PASSING = /^(08|57P0|25006|25P03|40P01)/;
const BETWEEN_TRIES = SECOND / 4;

/** No call may hang on a network that has gone silent, and no frozen node may keep the store's lock. */
export function connectionSettings(url: string, timeout = 20 * SECOND) {
  return {
    connectionString: url,
    application_name: "runleash",
    connectionTimeoutMillis: Math.min(timeout, 5 * SECOND),
    query_timeout: timeout,
    statement_timeout: Math.round(timeout) + SECOND,
    idle_in_transaction_session_timeout: 10 * SECOND,
    keepAlive: true,
  };
}

export function createPool(
  url: string,
  { connections = 5, timeout, isPatient = () => false }: PoolOptions,
): PostgresPool {
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({ ...connectionSettings(url, timeout), max: connections, types });
  // A connection that drops fails its next statement, which is where it is dealt with.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  return {
    // The type also asks for cursors, which nothing here uses.
    connect: async () => new Connection(pool, isPatient) as unknown as PostgresPoolClient,
    end: () => pool.end(),
  };
}

/** Lasts for one statement or one transaction. */
class Connection {
  private client: pg.PoolClient | undefined;
  private inTransaction = false;

  constructor(
    private readonly pool: pg.Pool,
    private readonly isPatient: () => boolean,
  ) {}

  async query(sql: string, parameters: readonly unknown[]): Promise<unknown> {
    if (this.inTransaction && !this.client) {
      if (sql === "rollback") return { rows: [] };
      throw this.lostTransaction("the connection was lost");
    }
    for (;;) {
      try {
        this.client ??= await this.pool.connect();
        const result = await this.client.query(sql, parameters.map(storable));
        this.inTransaction ||= sql === "begin";
        return result;
      } catch (error) {
        if (this.client && error instanceof pg.DatabaseError && !PASSING.test(error.code ?? "")) throw error;
        this.release(true);
        if (this.inTransaction) throw this.lostTransaction(error);
        if (!this.isPatient()) throw unreachable(error);
        await sleep(BETWEEN_TRIES);
      }
    }
  }

  release(isBroken = false): void {
    this.client?.release(isBroken);
    this.client = undefined;
  }

  private lostTransaction(cause: unknown): Error {
    return this.isPatient() ? new BeginAgain() : unreachable(cause);
  }
}

function unreachable(cause: unknown): Unreachable {
  // A host with several addresses fails once for each, with no message of its own.
  const why = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  return new Unreachable(`PostgreSQL cannot be reached: ${why}`, { cause });
}

/** SQLite takes any value. PostgreSQL refuses NUL in text, and its columns here hold whole numbers of 64 bits. */
function storable(value: unknown): unknown {
  if (typeof value === "string") return value.replaceAll("\0", "\uFFFD");
  if (typeof value !== "number") return value;
  return Math.min(Math.max(Math.round(value), Number.MIN_SAFE_INTEGER), Number.MAX_SAFE_INTEGER);
}
