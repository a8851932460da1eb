import pg from "pg";
import { inject, vi } from "vitest";

// What the tests that run on both databases need to do the same on each.

/** Makes writes to a table fail, with an error that names `column`. Returns the function that mends it. */
export async function jam(db, table, column) {
  const rename = (from, to) => db.schema.alterTable(table).renameColumn(from, to).execute();
  await rename(column, "jammed");
  return () => rename("jammed", column);
}

const connections = vi.spyOn(pg.Pool.prototype, "connect");

/** Winds fake timers on. SQLite answers at once; for PostgreSQL, the clock stands still until it has. */
export async function passTime(ms) {
  if (!inject("postgres")) return vi.advanceTimersByTimeAsync(ms);
  let hasPassed = false;
  setTimeout(() => (hasPassed = true), ms);
  await answered();
  while (!hasPassed) await vi.advanceTimersToNextTimerAsync().then(answered);
}

async function answered() {
  const pools = [...new Set(connections.mock.contexts)];
  for (let quietTurns = 0; quietTurns < 3; ) {
    await new Promise(setImmediate);
    quietTurns = pools.some((pool) => pool.totalCount > pool.idleCount) ? 0 : quietTurns + 1;
  }
}
