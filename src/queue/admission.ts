import { type Project, requireJob } from "../config/project.ts";
import { toMicros } from "../money.ts";
import { type Db, transact } from "../store/db.ts";
import { type LaneHead, laneHeads, readHead } from "../store/lanes.ts";
import { readPauses } from "../store/pauses.ts";
import { isRehearsal, type Run, runningRuns, updateRun } from "../store/runs.ts";
import type { SignalDetails } from "../store/signals.ts";
import { reportStandingProblems } from "../store/standing-problems.ts";
import { breaker } from "./breaker.ts";
import { readSpent } from "./budgets.ts";
import { type Conditions, holdProblem } from "./holds.ts";
import { inFairOrder, judgeLane } from "./lanes.ts";
import type { Line } from "./line.ts";
import { describeOverlap, folderToLock } from "./overlap.ts";
import type { Placement, Route } from "./placement.ts";

export interface Claimant {
  /** The id of the process's presence. */
  owner: string;
  /** A person is waiting on this process: it takes only the runs kept for it, and retries none. */
  attended: boolean;
  /** The demo's daemon, all of whose runs ask the scripted model. */
  demo?: boolean;
  /** When each job last got a worker, so that jobs take turns. */
  lastStarts: Map<string, number>;
  line: Line;
  survey(db: Db, project: Project): Promise<Placement>;
  /** Whether the process knows that this run is its to run. */
  hasBegun(run: Run): boolean;
  /** The ids that the engine has handed to this node. */
  handed?: ReadonlySet<string> | undefined;
}

export interface Admission {
  started: Run[];
  /** The runs that any node could start now, in order, and no more than there are workers for. */
  ready: Run[];
  /** Why each lane's head did not start, by run id. */
  waiting: Map<string, string>;
  /** This node has no worker left. */
  isFull: boolean;
  signalled: boolean;
}

/** Starts all that may start, reserving each run's cap, and marks the rest as held or queued. All or nothing. */
export function admit(db: Db, project: Project, claimant: Claimant, now = Date.now()): Promise<Admission> {
  return transact(db, async (db) => {
    const conditions = await readConditions(db, project, now);
    const placement = await claimant.survey(db, project);
    const { running } = conditions;
    const freeWorkers = () =>
      project.settings.concurrency - running.filter((run) => run.ran_on === placement.node).length;
    const isFull = () => freeWorkers() <= 0;
    const busy = `All ${project.settings.concurrency} workers are busy.`;
    // A start can be committed without word of it getting back over the network.
    const started = running.filter((run) => run.owner === claimant.owner && !claimant.hasBegun(run));
    const ready: Run[] = [];
    const waiting = new Map<string, string>();
    const problems: SignalDetails[] = [];

    /** Returns why the run must wait, if it must. */
    async function tryToStart(run: Run, route: Route): Promise<string | undefined> {
      if (run.not_before > now) return "It is waiting to be retried.";
      const isEnginesToPlace = route.to === "any" && !claimant.attended && !claimant.handed?.has(run.id);
      if (ready.length >= placement.room(running) || (!isEnginesToPlace && isFull())) return busy;
      const folder = folderToLock(project.root, requireJob(project, run.job), run.item);
      const overlap = describeOverlap(run, folder, running);
      if (overlap) return overlap;
      if (isEnginesToPlace) {
        ready.push(run);
        return "It is on its way to a worker.";
      }
      const begun = await start(run, conditions, claimant, { locked_folder: folder, ran_on: placement.node });
      if (!begun) return "Another process has taken it.";
      started.push(begun);
      return undefined;
    }

    async function consider(head: LaneHead) {
      const route = await placement.route(head);
      const { standing, why } = await judgeLane(head, route, conditions);
      const problem = standing && holdProblem(head.job, standing);
      if (problem) problems.push(problem);
      const reason = why ?? (await tryToStart({ ...head, status: standing ? "held" : "queued" }, route));
      if (reason) waiting.set(head.id, reason);
    }

    const keptFor = claimant.attended ? claimant.owner : null;
    // With an engine, the other nodes' workers need offers too.
    const nextInLine = claimant.handed ? [] : await claimant.line.take(db, freeWorkers(), now);
    for (const id of nextInLine) {
      const head = await readHead(db, keptFor, id);
      if (head) await consider(head);
    }
    if (nextInLine.length > 0 && isFull()) return { started, ready, waiting, isFull: true, signalled: false };

    const heads = inFairOrder(await laneHeads(db, keptFor), running, claimant.lastStarts, claimant.handed);
    for (const head of heads) await consider(head);
    const wantWorker = heads.filter(({ id }) => waiting.get(id) === busy);
    await claimant.line.form(db, wantWorker, now);
    const signalled = !claimant.attended && (await reportStandingProblems(db, "holds", problems));
    return { started, ready, waiting, isFull: isFull(), signalled };
  });
}

async function readConditions(db: Db, project: Project, now: number): Promise<Conditions> {
  return {
    db,
    project,
    now,
    running: await runningRuns(db),
    spend: await readSpent(db, now),
    starts: new Map(),
    pauses: await readPauses(db),
    breaker: await breaker.read(db),
  };
}

async function start(
  run: Run,
  { db, project, running, starts, now }: Conditions,
  claimant: Claimant,
  place: Pick<Run, "locked_folder" | "ran_on">,
): Promise<Run | undefined> {
  const job = requireJob(project, run.job);
  const mode = claimant.demo ? "demo" : run.mode;
  const asksAgent = run.stage === "agent";
  const started = await updateRun(db, run, {
    ...place,
    status: "running",
    attempt: run.attempt + 1,
    owner: claimant.owner,
    fingerprint: job.fingerprint,
    mode,
    reserved: asksAgent && !isRehearsal(mode) ? toMicros(job.limits.usd) : 0,
    started_at: asksAgent ? now : run.started_at,
    prompted: 0,
    may_write: 0,
    hold: null,
    reason: null,
    message: null,
  });
  if (!started) return undefined;
  running.push(started);
  starts.delete(run.job);
  claimant.lastStarts.set(run.job, now);
  return started;
}
