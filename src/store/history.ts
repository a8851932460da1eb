import { sql } from "kysely";
import type { Status } from "../outcome.ts";
import { type Db, inChunks } from "./db.ts";
import type { Run } from "./runs.ts";

export interface RunFilter {
  job?: string | undefined;
  item?: string | undefined;
  status?: Status | undefined;
  /** For paging: only runs older than the one with this `seq`. */
  before?: number | undefined;
  limit: number;
}

/** Newest first. */
export function listRuns(db: Db, { job, item, status, before, limit }: RunFilter): Promise<Run[]> {
  let query = db.selectFrom("runs").selectAll().orderBy("seq", "desc").limit(limit);
  if (job) query = query.where("job", "=", job);
  // The second condition lets the partial index be used.
  if (item) query = query.where("item", "=", item).where(sql<boolean>`item != ''`);
  if (status) query = query.where("status", "=", status);
  if (before) query = query.where("seq", "<", before);
  return query.execute();
}

/** Each run's result as text, by run id. */
export async function readResults(db: Db, runs: Run[]): Promise<Map<string, string>> {
  const results = new Map<string, string>();
  for (const ids of inChunks(runs.map(({ id }) => id))) {
    const files = await db
      .selectFrom("files")
      .select(["owner", "content"])
      .where("owner", "in", ids)
      .where("kind", "=", "result")
      .execute();
    for (const { owner, content } of files) results.set(owner, content.toString());
  }
  return results;
}

/** How many runs of each job are waiting, running or awaiting approval. */
export function countOpenRuns(db: Db): Promise<{ job: string; status: Status; runs: number }[]> {
  return db
    .selectFrom("runs")
    .select(["job", "status", sql<number>`count(*)`.as("runs")])
    .where("status", "in", ["queued", "held", "running", "awaiting_approval"])
    .groupBy(["status", "job"])
    .execute();
}

/** Each job's newest run that has ended, in one query for any number of jobs. */
export async function latestEndedRuns(db: Db, jobs: string[]): Promise<Run[]> {
  if (jobs.length === 0) return [];
  const names = sql.join(jobs.map((job) => sql`(${job})`));
  const { rows } = await sql<Run>`
    with names (job) as (values ${names})
    select * from runs where seq in (
      select (
        select seq from runs where job = names.job and finished_at is not null and mode != 'rehearsal' order by seq desc limit 1
      ) from names
    )`.execute(db);
  return rows;
}
