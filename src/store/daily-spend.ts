import { sql } from "kysely";
import type { Db } from "./db.ts";

/** What each job cost on each UTC day from `firstDay` on. */
export function dailySpend(db: Db, firstDay: string): Promise<{ day: string; job: string; cost: number }[]> {
  return db
    .selectFrom("spend")
    .select(["day", "job", sql<number>`cast(sum(cost) as bigint)`.as("cost")])
    .where("day", ">=", firstDay)
    .groupBy(["day", "job"])
    .execute();
}
