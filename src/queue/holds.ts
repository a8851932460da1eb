import { findItem, type Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { toMicros } from "../money.ts";
import type { Db } from "../store/db.ts";
import { isPaused, type Pauses } from "../store/pauses.ts";
import { countStarts, type Run } from "../store/runs.ts";
import type { SignalDetails } from "../store/signals.ts";
import type { Hold } from "../store/tables.ts";
import { type Breaker, blocksStart, describeBreaker } from "./breaker.ts";
import { allowancesOf, describeBudget, type Spent } from "./budgets.ts";

/** What decides whether a run may start, as read under the store's lock. */
export interface Conditions {
  db: Db;
  project: Project;
  now: number;
  running: Run[];
  spend: Spent;
  /** By job, as far as they have been counted: the starts that count against its rate. */
  starts: Map<string, number>;
  pauses: Pauses;
  breaker: Breaker | undefined;
}

export interface Held {
  hold: Hold;
  message: string;
}

export async function findHold(run: Run, conditions: Conditions): Promise<Held | undefined> {
  const { project, pauses, breaker, running, now } = conditions;
  const job = project.jobs.get(run.job);
  if (!job) {
    const state = project.broken.has(run.job) ? "has an error" : "is gone";
    return {
      hold: "config",
      message: `The file of ${run.job} ${state}. Mend it and reload, or cancel the job's runs.`,
    };
  }
  const mismatch = describeMismatch(run, job);
  if (mismatch) return { hold: "config", message: mismatch };
  if (run.mode === "rehearsal") return undefined;
  if (isPaused(pauses, job.name)) {
    return {
      hold: "paused",
      message: `Paused. Go on with \`runleash resume${pauses.all ? "" : ` ${job.name}`}\`.`,
    };
  }
  if (run.stage !== "agent") return undefined;
  if (breaker && blocksStart(breaker, running, run.owner !== null, now)) {
    return { hold: "account", message: describeBreaker(breaker) };
  }
  return budgetHold(run, job, conditions) ?? (await rateHold(job, conditions));
}

/** The job has changed since the run was queued. */
function describeMismatch(run: Run, job: Job): string | undefined {
  if (job.items ? !findItem(job, run.item) : run.item !== "") {
    return `${job.name} no longer has the item "${run.item}". Put it back and reload, or cancel this run.`;
  }
  if (job.trusted && run.trigger === "webhook") {
    return `${job.name} is now trusted, so it may not read a webhook's payload. Cancel this run.`;
  }
  return undefined;
}

function budgetHold(run: Run, job: Job, { project, spend, running }: Conditions): Held | undefined {
  const cap = toMicros(job.limits.usd);
  const allowances = allowancesOf(project.settings, job, run.item, spend, running);
  const spent = allowances.find(({ spent, limit }) => spent + cap > limit);
  if (spent) {
    return {
      hold: spent.isProject ? "project_budget" : "budget",
      message: `Another run does not fit in ${describeBudget(spent)}. Raise it and reload, or wait for the next UTC ${spent.period}.`,
    };
  }
  const taken = allowances.find(({ spent, reserved, limit }) => spent + reserved + cap > limit);
  return (
    taken && { hold: "reserved", message: `Running runs have reserved the rest of ${describeBudget(taken)}.` }
  );
}

async function rateHold({ name, rate }: Job, { db, now, starts }: Conditions): Promise<Held | undefined> {
  if (!rate) return undefined;
  const count = starts.get(name) ?? (await countStarts(db, name, now - rate.per));
  starts.set(name, count);
  if (count < rate.starts) return undefined;
  return {
    hold: "rate",
    message: `${name} has reached its rate of ${rate.written}. Waiting runs start as the rate allows.`,
  };
}

/** The holds that a person should hear of. They know of a pause, and the breaker speaks for itself. */
export function holdProblem(job: string, { hold, message }: Held): SignalDetails | undefined {
  const shared = { cause: hold, detail: message, command: "runleash status" };
  if (hold === "project_budget")
    return { ...shared, subject: "budget", title: "Runs are held: the project's budget is spent" };
  if (hold !== "budget" && hold !== "rate" && hold !== "config") return undefined;
  return { ...shared, job, subject: `held:${hold}:${job}`, title: `Runs of ${job} are held (${hold})` };
}
