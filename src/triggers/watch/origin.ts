import { resolve } from "node:path";
import { findItem, type Job } from "../../config/job.ts";
import { fill, itemValues } from "../../config/placeholders.ts";
import type { Project } from "../../config/project.ts";
import { canWrite, stepsOf } from "../../config/rights.ts";
import type { Db } from "../../store/db.ts";
import { type ActiveRun, runsActiveBetween } from "../../store/trigger-runs.ts";
import { readWrittenFiles } from "../../store/written-files.ts";
import type { Change } from "./changes.ts";
import type { Watch } from "./watch.ts";

/** File times come from a coarser clock than ours. */
const CLOCK_SLACK = 20;

/** The job's own doing; or else the depth of a run that it starts, which is 0 when no run can have caused it. */
export type Origin = "own" | number;

/** Deliveries and edits are on record. What a command wrote is not, so a run under way at the time is suspected. */
export async function traceOrigins(
  db: Db,
  project: Project,
  watch: Watch,
  changes: Change[],
): Promise<(change: Change) => Origin> {
  const times = changes.map(({ at }) => at).sort((a, b) => a - b);
  const suspects = [...project.jobs.values()].filter(mayWriteUnseen).map(({ name }) => name);
  const runs = await runsActiveBetween(db, suspects, times[0] ?? 0, (times.at(-1) ?? 0) + CLOCK_SLACK);
  const written = await readWrittenFiles(
    db,
    changes.map(({ path }) => path),
  );
  return ({ path, at, now, before }) => {
    const record = written.get(path);
    // A record from before the last known content is spent: whoever brings that version back has made a change.
    if (record && record.hash === now?.hash && record.at >= (before?.hashed_at ?? 0))
      return record.job === watch.job.name ? "own" : record.depth + 1;
    const active = runs.filter((run) => run.started_at <= at + CLOCK_SLACK && at <= (run.finished_at ?? at));
    if (active.some((run) => isExpectedOf(run, watch, path))) return "own";
    return active.reduce((depth, run) => Math.max(depth, run.depth + 1), 0);
  };
}

function mayWriteUnseen(job: Job): boolean {
  return canWrite(job) || job.settings !== undefined || stepsOf(job).length > 0;
}

function isExpectedOf(run: ActiveRun, { job, projectRoot }: Watch, path: string): boolean {
  const { workdir } = job;
  const item = findItem(job, run.item);
  if (run.job !== job.name || !workdir || (job.items && !item)) return false;
  const values = { job: job.name, run: run.id, date: run.date, ...itemValues(item) };
  return job.expect.files.some(
    (file) => resolve(projectRoot, fill(workdir, values), fill(file, values)) === path,
  );
}
