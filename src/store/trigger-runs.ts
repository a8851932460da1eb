import { DAY } from "../time.ts";
import { type Db, transact } from "./db.ts";
import { addEvents, type NewEvent } from "./events.ts";

// What the cron and watch triggers need to know of runs.

/** The items whose last scheduled run has yet to reach the agent. A job without items has the item "". */
export async function itemsWaitingOnCron(db: Db, job: string): Promise<Set<string>> {
  const rows = await db
    .selectFrom("runs")
    .select("item")
    .where("status", "in", ["queued", "held"])
    .where("job", "=", job)
    .where("stage", "=", "agent")
    .where("trigger", "=", "cron")
    .execute();
  return new Set(rows.map(({ item }) => item));
}

/** Stores an event that will not run, so that the job's history says why. */
export function addSkippedEvent(db: Db, event: NewEvent, message: string, now: number): Promise<void> {
  return transact(db, async (db) => {
    const [[id = ""] = []] = await addEvents(db, [event], now);
    await db
      .updateTable("runs")
      .set({ status: "skipped", message, finished_at: now })
      .where("event", "=", id)
      .execute();
  });
}

/** Of these jobs, those with a watch run waiting, or any run under way, which may be writing files, on this node. */
export async function busyJobs(db: Db, node: string, jobs: string[]): Promise<Set<string>> {
  const rows = await db
    .selectFrom("runs")
    .select("job")
    .distinct()
    .where("status", "in", ["queued", "held", "running"])
    .where("job", "in", jobs)
    .where((run) =>
      run.or([
        run.and({ status: "running", ran_on: node }),
        run.and({ trigger: "watch", stage: "agent", node }),
      ]),
    )
    .execute();
  return new Set(rows.map(({ job }) => job));
}

export type ActiveRun = Awaited<ReturnType<typeof runsActiveBetween>>[number];

/** The runs of these jobs that were under way at some time from `from` to `to`. */
export async function runsActiveBetween(db: Db, jobs: string[], from: number, to: number) {
  if (jobs.length === 0) return [];
  return db
    .selectFrom("runs")
    .select(["id", "job", "item", "date", "depth", "started_at", "finished_at"])
    .where("job", "in", jobs)
    .where("started_at", ">=", from - DAY)
    .where("started_at", "<=", to)
    .where((run) => run.or([run("status", "=", "running"), run("finished_at", ">=", from)]))
    .$narrowType<{ started_at: number }>()
    .execute();
}
