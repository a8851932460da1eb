import { resolve } from "node:path";
import type { Job } from "../../config/job.ts";
import type { WatchTrigger } from "../../config/watch-schema.ts";
import type { WatchKey } from "../../store/watched-files.ts";
import { asPrefix } from "./selection.ts";

/** One job's watch on this machine. */
export interface Watch {
  job: Job;
  trigger: WatchTrigger;
  key: WatchKey;
  projectRoot: string;
}

/** What alerts about a job's watch are filed under or, with no job, those about all of a machine's. */
export function subjectOf({ machine, job }: { machine: string; job?: string }): string {
  return (job ? `watch:${job}` : "watches") + (machine && `@${machine}`);
}

/** How the store and the agent know a file: from the project if it lies inside, or else in full. */
export function nameOf({ projectRoot }: Watch, path: string): string {
  const prefix = asPrefix(projectRoot);
  return path.startsWith(prefix) ? path.slice(prefix.length) : path;
}

export function pathOf({ projectRoot }: Watch, name: string): string {
  return resolve(projectRoot, name);
}
