import type { Job } from "../../config/job.ts";
import type { Db } from "../../store/db.ts";
import { countWaitingRuns, runsAddedAfter } from "../../store/webhook-backlog.ts";

/** The rest between two counts grows with what they count, so counting takes a fixed share of the time. */
const RUNS_PER_MS_OF_REST = 200;

interface Tally {
  /** The last count, plus every run that any process has added since. */
  runs: number;
  seq: number;
  restUntil: number;
}

/** Tells how many events wait for a job, at a cost that does not grow with them. */
export class Backlogs {
  private readonly tallies = new Map<string, Tally>();

  /** Call it inside `transact`, before adding runs. It may still include runs that have since started. */
  async waiting(db: Db, job: Job, limit: number): Promise<number> {
    const runsPerEvent = job.items?.length || 1;
    let tally = this.tallies.get(job.name);
    if (tally) {
      const added = await runsAddedAfter(db, job.name, tally.seq);
      tally = { ...tally, runs: tally.runs + added.runs, seq: added.seq };
    }
    if (!tally || (tally.runs / runsPerEvent > limit / 2 && performance.now() >= tally.restUntil)) {
      const counted = await countWaitingRuns(db, job.name);
      tally = { ...counted, restUntil: performance.now() + counted.runs / RUNS_PER_MS_OF_REST };
    }
    this.tallies.set(job.name, tally);
    return Math.ceil(tally.runs / runsPerEvent);
  }
}
