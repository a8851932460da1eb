import { sql } from "kysely";
import { type Db, inChunks } from "./db.ts";

/** One row per accepted delivery, by which its repeats are known. */
export interface WebhookMarksTable {
  /** A hash of the job's name and of what a repeat has in common with the first. */
  mark: string;
  /** The first run that it started. */
  run: string;
  /** Null where a captured request would verify for ever. */
  expires_at: number | null;
}

/** The run of each mark that still holds. */
export async function findMarks(db: Db, marks: string[], now: number): Promise<Map<string, string>> {
  const runs = new Map<string, string>();
  for (const chunk of inChunks(marks)) {
    const rows = await db.selectFrom("webhook_marks").selectAll().where("mark", "in", chunk).execute();
    for (const { mark, run, expires_at } of rows) {
      if (expires_at === null || expires_at > now) runs.set(mark, run);
    }
  }
  return runs;
}

export async function addMarks(db: Db, marks: WebhookMarksTable[]): Promise<void> {
  const latest = { run: sql<string>`excluded.run`, expires_at: sql<number>`excluded.expires_at` };
  for (const chunk of inChunks(marks)) {
    await db
      .insertInto("webhook_marks")
      .values(chunk)
      .onConflict((conflict) => conflict.column("mark").doUpdateSet(latest))
      .execute();
  }
}
