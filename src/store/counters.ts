import { sql } from "kysely";
import type { Db } from "./db.ts";
import type { CountersTable } from "./tables.ts";

export async function addToCounter(
  db: Db,
  name: string,
  job: string,
  label: string,
  amount = 1,
): Promise<void> {
  await db
    .insertInto("counters")
    .values({ name, job, label, total: amount })
    .onConflict((conflict) =>
      conflict.columns(["name", "job", "label"]).doUpdateSet({ total: sql`counters.total + excluded.total` }),
    )
    .execute();
}

/** Its total is the time of each job's latest success. */
export const LAST_SUCCESS = "last_success";

export async function recordSuccess(db: Db, job: string, at: number): Promise<void> {
  await db.deleteFrom("counters").where("name", "=", LAST_SUCCESS).where("job", "=", job).execute();
  await addToCounter(db, LAST_SUCCESS, job, "", at);
}

export function readCounters(db: Db, name: string): Promise<CountersTable[]> {
  return db.selectFrom("counters").selectAll().where("name", "=", name).execute();
}
