import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { findItem, type Job } from "../config/job.ts";
import { fill, itemValues } from "../config/placeholders.ts";
import { canWrite } from "../config/rights.ts";
import { isWithin } from "../paths.ts";
import type { Run } from "../store/runs.ts";

/** The folder that a run of this job needs to itself, if any. */
export function folderToLock(root: string, job: Job, item: string): string | null {
  if (!job.workdir || !canWrite(job)) return null;
  const folder = resolve(root, fill(job.workdir, { job: job.name, ...itemValues(findItem(job, item)) }));
  return existsSync(folder) ? realpathSync(folder) : folder;
}

/** Says which running run this one must wait for. */
export function describeOverlap(run: Run, folder: string | null, running: Run[]): string | undefined {
  const twin = running.find(({ job, item }) => job === run.job && item === run.item);
  if (twin) return `${run.job} is already running, as ${twin.id}.`;
  const neighbour = running.find(
    ({ locked_folder: locked }) => folder && locked && (isWithin(folder, locked) || isWithin(locked, folder)),
  );
  return neighbour && `${neighbour.job} is writing to ${neighbour.locked_folder}, as ${neighbour.id}.`;
}
