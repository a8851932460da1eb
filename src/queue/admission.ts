import { type Project, requireJob } from "../config/project.ts";
import { toMicros } from "../money.ts";
import { type Db, transact } from "../store/db.ts";
import { laneHeads, updateLane } from "../store/lanes.ts";
import { currentSpend } from "../store/ledger.ts";
import { readPauses } from "../store/pauses.ts";
import { isRehearsal, type Run, runningRuns, updateRun } from "../store/runs.ts";
import type { SignalDetails } from "../store/signals.ts";
import { reportStandingProblems } from "../store/standing-problems.ts";
import { breaker } from "./breaker.ts";
import { type Conditions, findHold, type Held, holdProblem } from "./holds.ts";
import { describeOverlap, folderToLock } from "./overlap.ts";

export interface Claimant {
  /** The id of the process's presence. */
  owner: string;
  /** A person is waiting on this process: it takes only the runs kept for it, and retries none. */
  attended: boolean;
  /** The demo's daemon, all of whose runs ask the scripted model. */
  demo?: boolean;
  /** When each job last got a worker, so that jobs take turns. */
  lastStarts: Map<string, number>;
}

export interface Admission {
  started: Run[];
  /** Why each lane's head did not start, by run id. */
  waiting: Map<string, string>;
  signalled: boolean;
}

/** Starts all that may start, reserving each run's cap, and marks the rest as held or queued. All or nothing. */
export function admit(db: Db, project: Project, claimant: Claimant, now = Date.now()): Promise<Admission> {
  return transact(db, async (db) => {
    const conditions = await readConditions(db, project, now);
    const heads = await laneHeads(db, claimant.attended ? claimant.owner : null);
    const admission: Admission = { started: [], waiting: new Map(), signalled: false };
    const problems: SignalDetails[] = [];
    for (const head of inFairOrder(heads, conditions.running, claimant.lastStarts)) {
      const held = await findHold(head, conditions);
      const standing = await markLane(db, head, held);
      const problem = standing && holdProblem(head.job, standing);
      if (problem) problems.push(problem);
      const result =
        held?.message ??
        (await start({ ...head, status: standing ? "held" : "queued" }, conditions, claimant));
      if (typeof result === "string") admission.waiting.set(head.id, result);
      else admission.started.push(result);
    }
    if (!claimant.attended) admission.signalled = await reportStandingProblems(db, "holds", problems);
    return admission;
  });
}

async function readConditions(db: Db, project: Project, now: number): Promise<Conditions> {
  return {
    db,
    project,
    now,
    running: await runningRuns(db),
    spend: await currentSpend(db, now),
    pauses: await readPauses(db),
    breaker: await breaker.read(db),
  };
}

/** Each job's first lane comes before any job's second, so that one flooded job starves no other. */
function inFairOrder(heads: Run[], running: Run[], lastStarts: Map<string, number>): Run[] {
  const workers = new Map<string, number>();
  const takeWorker = ({ job }: Run) => workers.set(job, (workers.get(job) ?? 0) + 1).get(job) ?? 0;
  running.forEach(takeWorker);
  return heads
    .toSorted((a, b) => a.seq - b.seq)
    .map((run) => ({ run, turn: takeWorker(run), lastStart: lastStarts.get(run.job) ?? 0 }))
    .sort((a, b) => a.turn - b.turn || a.lastStart - b.lastStart)
    .map(({ run }) => run);
}

/** Gives the whole lane its head's state, and returns the hold that then stands. */
async function markLane(db: Db, head: Run, held: Held | undefined): Promise<Held | undefined> {
  if (held) {
    const changes = { status: "held" as const, ...held };
    if (head.status === "held" && head.message !== held.message) await updateLane(db, head, "held", changes);
    await updateLane(db, head, "queued", changes);
    return held;
  }
  // A rate lets a backlog through a run at a time: that is one long hold, not a new one for each run.
  if (head.hold === "rate") return { hold: "rate", message: head.message ?? "" };
  if (head.status === "held")
    await updateLane(db, head, "held", { status: "queued", hold: null, message: null });
  return undefined;
}

/** Returns the running run, or why it must wait. */
async function start(
  run: Run,
  { db, project, running, now }: Conditions,
  claimant: Claimant,
): Promise<Run | string> {
  if (run.not_before > now) return "It is waiting to be retried.";
  const { concurrency } = project.settings;
  if (running.length >= concurrency) return `All ${concurrency} workers are busy.`;
  const job = requireJob(project, run.job);
  const folder = folderToLock(project.root, job, run.item);
  const overlap = describeOverlap(run, folder, running);
  if (overlap) return overlap;
  const mode = claimant.demo ? "demo" : run.mode;
  const asksAgent = run.stage === "agent";
  const started = await updateRun(db, run, {
    status: "running",
    attempt: run.attempt + 1,
    owner: claimant.owner,
    mode,
    locked_folder: folder,
    reserved: asksAgent && !isRehearsal(mode) ? toMicros(job.limits.usd) : 0,
    started_at: asksAgent ? now : run.started_at,
    prompted: 0,
    may_write: 0,
    hold: null,
    reason: null,
    message: null,
  });
  if (!started) return "Another process has taken it.";
  running.push(started);
  claimant.lastStarts.set(run.job, now);
  return started;
}
