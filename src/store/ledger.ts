import { sql } from "kysely";
import { utcDate } from "../time.ts";
import { type Db, transact } from "./db.ts";
import { isRehearsal, type Run, type RunChanges, readRun, updateRun } from "./runs.ts";

/** What one item of one job has cost in the current UTC day and month. */
export interface Spend {
  job: string;
  item: string;
  day: number;
  month: number;
}

export function currentSpend(db: Db, now: number): Promise<Spend[]> {
  const today = utcDate(now);
  return db
    .selectFrom("spend")
    .select([
      "job",
      "item",
      sql<number>`cast(sum(case when day = ${today} then cost else 0 end) as bigint)`.as("day"),
      sql<number>`cast(sum(cost) as bigint)`.as("month"),
    ])
    .where("day", ">=", `${today.slice(0, 7)}-01`)
    .groupBy(["job", "item"])
    .execute();
}

/**
 * Swaps the run's reservation for what it cost, together with `changes`. Undefined if the attempt is over.
 * The same call again books nothing more.
 */
export function settleRun(
  db: Db,
  run: Run,
  micros: number,
  changes: RunChanges = {},
  now = Date.now(),
): Promise<Run | undefined> {
  const total = run.cost + (isRehearsal(run.mode) ? 0 : micros);
  return transact(db, async (db) => {
    const booked = (await readRun(db, run.id))?.cost ?? 0;
    const settled = await updateRun(db, run, { ...changes, reserved: 0, cost: total });
    const cost = total - booked;
    if (settled && cost > 0) {
      await db
        .insertInto("spend")
        .values({ day: utcDate(now), job: run.job, item: run.item, cost })
        .onConflict((conflict) =>
          conflict.columns(["day", "job", "item"]).doUpdateSet({ cost: sql`spend.cost + excluded.cost` }),
        )
        .execute();
    }
    return settled;
  });
}
