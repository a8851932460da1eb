import { type Db, inChunks } from "./db.ts";

export interface CronPositionsTable {
  job: string;
  /** What the schedule and its zone meant when the job took them up. */
  schedule: string;
  /** Every slot up to this instant has been dealt with. */
  through: number;
}

export async function readPositions(db: Db): Promise<Map<string, CronPositionsTable>> {
  const rows = await db.selectFrom("cron_positions").selectAll().execute();
  return new Map(rows.map((row) => [row.job, row]));
}

export async function writePosition(db: Db, position: CronPositionsTable): Promise<void> {
  await db
    .insertInto("cron_positions")
    .values(position)
    .onConflict((conflict) => conflict.column("job").doUpdateSet(position))
    .execute();
}

export async function forgetPositions(db: Db, jobs: string[]): Promise<void> {
  for (const chunk of inChunks(jobs))
    await db.deleteFrom("cron_positions").where("job", "in", chunk).execute();
}
