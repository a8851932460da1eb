import { type Db, transact } from "./db.ts";
import { UNFINISHED } from "./runs.ts";

const BATCH = 500;

export async function jobsWithHistory(db: Db): Promise<string[]> {
  return (await db.selectFrom("runs").select("job").distinct().execute()).map(({ job }) => job);
}

/** Removes a batch of payloads, transcripts and working files. Results stay. Returns whether there may be more. */
export function prunePayloads(db: Db, job: string, before: number): Promise<boolean> {
  return transact(db, async (db) => {
    const old = await finishedBefore(db, job, before, 0)
      // An event's input is shared by its items, so it stays while any of them may still need it.
      .where(({ not, exists, selectFrom }) =>
        not(
          exists(
            selectFrom("runs as sibling")
              .select("sibling.id")
              .whereRef("sibling.event", "=", "runs.event")
              .where((where) =>
                where("sibling.status", "in", [...UNFINISHED, "awaiting_approval"]).or(
                  "sibling.finished_at",
                  ">=",
                  before,
                ),
              ),
          ),
        ),
      )
      .execute();
    if (old.length === 0) return false;
    const owners = old.flatMap(({ id, event }) => [id, event]);
    await db
      .deleteFrom("files")
      .where("owner", "in", owners)
      .where("kind", "not in", ["result", "rendered"])
      .execute();
    await db
      .updateTable("runs")
      .set({ pruned: 1 })
      .where(
        "id",
        "in",
        old.map(({ id }) => id),
      )
      .execute();
    return old.length === BATCH;
  });
}

/** Removes a batch of pruned runs, with their results and journal lines. Returns whether there may be more. */
export function pruneHistory(db: Db, job: string, before: number): Promise<boolean> {
  return transact(db, async (db) => {
    const ids = (await finishedBefore(db, job, before, 1).execute()).map(({ id }) => id);
    if (ids.length === 0) return false;
    await db.deleteFrom("files").where("owner", "in", ids).execute();
    await db.deleteFrom("tool_calls").where("run", "in", ids).execute();
    await db.deleteFrom("delivery_steps").where("run", "in", ids).execute();
    await db.deleteFrom("runs").where("id", "in", ids).execute();
    return ids.length === BATCH;
  });
}

function finishedBefore(db: Db, job: string, before: number, pruned: number) {
  return db
    .selectFrom("runs")
    .select(["id", "event"])
    .where("pruned", "=", pruned)
    .where("job", "=", job)
    .where("finished_at", "<", before)
    .limit(BATCH);
}
