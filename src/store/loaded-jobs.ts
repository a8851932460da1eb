import { fact } from "./facts.ts";

/** The fingerprint of each job that the daemon last read, by name. Several machines tell theirs in `nodes`. */
export const loadedJobs = fact<Record<string, string>>("loaded-jobs");
