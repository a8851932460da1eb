import type { Db } from "./db.ts";

/** A number of runs, as of the run numbered `seq`. */
export interface RunCount {
  runs: number;
  seq: number;
}

/** Takes time in step with the backlog. */
export async function countWaitingRuns(db: Db, job: string): Promise<RunCount> {
  const { runs, seq } = await db
    .selectFrom("runs")
    .select(({ fn, selectFrom }) => [
      fn.countAll().as("runs"),
      selectFrom("runs as any_run")
        .select((all) => all.fn.max("any_run.seq").as("newest"))
        .as("seq"),
    ])
    .where("status", "in", ["queued", "held"])
    .where("job", "=", job)
    .executeTakeFirstOrThrow();
  return { runs: Number(runs), seq: Number(seq ?? 0) };
}

/** Takes time in step with the new runs only. */
export async function runsAddedAfter(db: Db, job: string, after: number): Promise<RunCount> {
  const { runs, seq } = await db
    .selectFrom("runs")
    .select(({ fn }) => [fn.countAll().as("runs"), fn.max("seq").as("seq")])
    .where("job", "=", job)
    .where("seq", ">", after)
    .executeTakeFirstOrThrow();
  return { runs: Number(runs), seq: Number(seq ?? after) };
}
