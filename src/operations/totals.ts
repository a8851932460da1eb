import { LAST_SUCCESS, readCounters } from "../store/counters.ts";
import type { Db } from "../store/db.ts";

/** What outlives retention: how each job's real runs have ended, and when one last succeeded. */
export async function readTotals(db: Db) {
  return {
    runs: (await readCounters(db, "runs")).map(({ job, label, total }) => ({
      job,
      status: label,
      count: total,
    })),
    lastSuccesses: (await readCounters(db, LAST_SUCCESS)).map(({ job, total }) => ({ job, at: total })),
  };
}
