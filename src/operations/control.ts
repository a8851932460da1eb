import { type Project, requireJob } from "../config/project.ts";
import { Refusal, UsageError } from "../errors.ts";
import type { Status } from "../outcome.ts";
import { runLabel } from "../outcome.ts";
import { finishRun } from "../queue/conclude.ts";
import { CANCELLED } from "../queue/recovery.ts";
import type { Runtime } from "../runtime.ts";
import { type Db, transact } from "../store/db.ts";
import { forgetUnfinishedSteps, hasUnfinishedStep } from "../store/delivery-steps.ts";
import { addEvents } from "../store/events.ts";
import { readFiles } from "../store/files.ts";
import {
  isRehearsal,
  type Run,
  type RunChanges,
  runsOfJob,
  standingFailures,
  UNFINISHED,
  updateRun,
} from "../store/runs.ts";
import { requireRun } from "./runs.ts";

/** One run, or all of a job's runs that the action applies to. */
export interface Target {
  run?: string | undefined;
  job?: string | undefined;
}

/** A running run is asked to stop; its owner does so within a second. */
export function cancelRuns(runtime: Runtime, target: Target): Promise<string[]> {
  return act(runtime, target, "cancelled", [...UNFINISHED, "awaiting_approval"], async (db, run) => {
    if (run.status === "running") await updateRun(db, run, { cancel_requested: 1 });
    else await finishRun(db, runtime.project, run, CANCELLED);
    return run.id;
  });
}

export function rejectRuns(runtime: Runtime, target: Target): Promise<string[]> {
  return act(runtime, target, "rejected", ["awaiting_approval"], async (db, run) => {
    await finishRun(db, runtime.project, run, { status: "cancelled", message: "The result was rejected." });
    return run.id;
  });
}

/** With an `owner`, only that process will deliver them. */
export function approveRuns(runtime: Runtime, target: Target, owner?: string): Promise<string[]> {
  return act(runtime, target, "approved", ["awaiting_approval"], (db, run) =>
    requeue(db, run, {
      stage: "deliver",
      owner,
      fingerprint: requireJob(runtime.project, run.job).fingerprint,
    }),
  );
}

/** A failed or cancelled run goes on from the stage that it had reached. A good one's event is replayed as a new run. */
export function retryRuns(runtime: Runtime, target: Target, owner?: string): Promise<string[]> {
  const ended: Status[] = ["failed", "cancelled", "succeeded", "skipped"];
  const retry = async (db: Db, run: Run) => {
    if (isRehearsal(run.mode))
      throw new Refusal(
        `${run.id} was a rehearsal. Rehearse again with \`runleash run ${run.job} --rehearse\`.`,
      );
    if (run.pruned)
      throw new Refusal(`The inputs of ${run.id} are past their retention, so it cannot be retried.`);
    const job = requireJob(runtime.project, run.job);
    if (run.status === "failed" || run.status === "cancelled") {
      await forgetUnfinishedSteps(db, run.id);
      return requeue(db, run, { owner, fingerprint: job.fingerprint });
    }
    const { trigger, date, mode, item, node } = run;
    const inputs = await readFiles(db, run.event, "input");
    const ids = await addEvents(db, [
      {
        job,
        trigger,
        date,
        mode,
        inputs,
        owner,
        node,
        items: [item],
        summary: `replay of ${run.id}: ${run.summary}`,
      },
    ]);
    return ids.flat().join();
  };
  return act(runtime, target, "retried", ended, retry, (db, job) => failuresToRetry({ ...runtime, db }, job));
}

/** A delivery that may have arrived is sent again only for someone who names its run. */
async function failuresToRetry({ db, log }: Runtime, job: string): Promise<Run[]> {
  const safe: Run[] = [];
  for (const run of await standingFailures(db, job)) {
    if (await hasUnfinishedStep(db, run.id)) {
      log.warn(
        `${runLabel(run)} is left out: its delivery may have arrived. If it did not, type \`runleash retry ${run.id}\`.`,
      );
    } else safe.push(run);
  }
  return safe;
}

async function requeue(db: Db, run: Run, changes: RunChanges): Promise<string> {
  await updateRun(db, run, {
    ...changes,
    status: "queued",
    retries: 0,
    not_before: Date.now(),
    finished_at: null,
    reason: null,
    message: null,
  });
  return run.id;
}

export async function jobFileOf({ db, project }: Runtime, target: Target): Promise<string> {
  checkTarget(project, target);
  return requireJob(project, target.job || (await requireRun(db, target.run ?? "")).job).file;
}

function checkTarget({ jobs }: Project, { run, job }: Target): void {
  if (Boolean(run) === Boolean(job)) throw new UsageError("Name either a run, or a job with --job.");
  if (run && jobs.has(run))
    throw new UsageError(`${run} is a job. Name one of its runs, or write --job ${run} for all.`);
}

/** Applies `change` to each run of the target, all or nothing, and returns the ids that it gives. */
async function act(
  { db, project, nudges }: Runtime,
  { run: id, job }: Target,
  done: string,
  statuses: Status[],
  change: (db: Db, run: Run) => Promise<string>,
  ofJob = (db: Db, job: string) => runsOfJob(db, job, statuses),
): Promise<string[]> {
  checkTarget(project, { run: id, job });
  const ids = await transact(db, async (db) => {
    const runs = id ? [await requireRun(db, id)] : await ofJob(db, job ?? "");
    if (job && runs.length === 0) {
      // Only now, since the runs of a job that is broken or gone can still be cancelled.
      requireJob(project, job);
      throw new Refusal(`${job} has no run that can be ${done}.`);
    }
    const changed: string[] = [];
    for (const run of runs) {
      if (!statuses.includes(run.status))
        throw new Refusal(`${run.id} cannot be ${done}: its status is ${run.status}.`);
      changed.push(await change(db, run));
    }
    return changed;
  });
  nudges.emit("queued");
  nudges.emit("signalled");
  return ids;
}
