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

export function readCounters(db: Db, name: string): Promise<CountersTable[]> {
  return db.selectFrom("counters").selectAll().where("name", "=", name).execute();
}
