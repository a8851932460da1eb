import type { Project } from "../config/project.ts";
import type { Outcome } from "../outcome.ts";
import { addToCounter, recordSuccess } from "../store/counters.ts";
import { type Db, transact } from "../store/db.ts";
import { settleRun } from "../store/ledger.ts";
import { isRehearsal, type Run, reachesOut, readRun, updateRun } from "../store/runs.ts";
import { announceEnding } from "./announce.ts";
import { noteAccountState } from "./breaker.ts";
import { warnOfBudgets } from "./budgets.ts";
import { startFollowers } from "./followers.ts";
import { planRetry } from "./retries.ts";

const RELEASED = { owner: null, locked_folder: null, cancel_requested: 0 };

/** Ends an attempt: books its cost, then finishes or requeues the run. Undefined if another process did so first. */
export function concludeAttempt(
  db: Db,
  project: Project,
  attempt: Run,
  outcome: Outcome,
  { mayRetry = true, now = Date.now() } = {},
): Promise<Run | undefined> {
  return transact(db, async (db) => {
    const stored = await readRun(db, attempt.id);
    if (stored?.attempt !== attempt.attempt || stored.status !== "running") return undefined;
    // What comes after the agent may need its edits, which are on the machine that it ran on.
    const pin = stored.locked_folder && stored.stage !== "agent" ? { node: stored.ran_on } : {};
    // A reservation that still stands means that the cost never became known.
    const run = (await settleRun(db, stored, stored.prompted ? stored.reserved : 0, pin, now)) ?? stored;
    // A command's shell may lack a credential that the daemon has, which says nothing of the account.
    if (mayRetry || run.prompted) await noteAccountState(db, run, outcome, now);
    const job = project.jobs.get(run.job);
    if (job && run.prompted && !isRehearsal(run.mode))
      await warnOfBudgets(db, project.settings, job, run.item, now);
    const retry = mayRetry && !run.cancel_requested && planRetry(run, outcome, now);
    return retry ? updateRun(db, run, { ...retry, ...RELEASED }) : finishRun(db, project, run, outcome, now);
  });
}

/** Gives a run its outcome, and sets off what follows from it. */
export function finishRun(
  db: Db,
  project: Project,
  run: Run,
  outcome: Outcome,
  now = Date.now(),
): Promise<Run | undefined> {
  return transact(db, async (db) => {
    const finished = await updateRun(db, run, {
      ...RELEASED,
      status: outcome.status,
      hold: null,
      reason: "reason" in outcome ? outcome.reason : null,
      message: "message" in outcome ? outcome.message : null,
      finished_at: outcome.status === "awaiting_approval" ? null : now,
    });
    if (!finished || !reachesOut(finished.mode)) return finished;
    if (finished.finished_at) await addToCounter(db, "runs", run.job, outcome.status);
    if (outcome.status === "succeeded") await recordSuccess(db, run.job, now);
    if (outcome.status === "succeeded") await startFollowers(db, project, finished);
    await announceEnding(db, project, finished);
    return finished;
  });
}
