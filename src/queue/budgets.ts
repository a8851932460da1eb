import type { Budget, Job } from "../config/job.ts";
import type { Settings } from "../config/project-schema.ts";
import { formatUsd, sum, toMicros, toUsd } from "../money.ts";
import type { Db } from "../store/db.ts";
import { fact } from "../store/facts.ts";
import { currentSpend, type Spend } from "../store/ledger.ts";
import type { Run } from "../store/runs.ts";
import { addSignal } from "../store/signals.ts";
import { utcDate } from "../time.ts";

const WARN_AT = 0.8;

/** No job can have this name. */
const PROJECT = "the project";

/** One limit that a run must fit, and how much of it is gone. */
export interface Allowance {
  /** "the project", "triage" or "weekly/acme". */
  whose: string;
  isProject: boolean;
  period: "day" | "month";
  limit: number;
  spent: number;
  reserved: number;
}

/** What has been spent, by scope. Admission asks for every item in turn, so the ledger is summed once. */
export type Spent = ReadonlyMap<string, Pick<Spend, "day" | "month">>;

export async function readSpent(db: Db, now: number): Promise<Spent> {
  const spent = new Map<string, { day: number; month: number }>();
  for (const row of await currentSpend(db, now)) {
    for (const scope of scopesOf(row)) {
      const { day = 0, month = 0 } = spent.get(scope) ?? {};
      spent.set(scope, { day: day + row.day, month: month + row.month });
    }
  }
  return spent;
}

function scopesOf({ job, item }: Pick<Run, "job" | "item">) {
  return [PROJECT, job, `${job}/${item}`] as const;
}

export function allowancesOf(
  settings: Settings,
  job: Job,
  item: string,
  spent: Spent,
  running: Run[],
): Allowance[] {
  const budgets: Budget[] = [settings.budget, job.budget, job.budget.item];
  return scopesOf({ job: job.name, item }).flatMap((whose, level) =>
    (["month", "day"] as const).flatMap((period) => {
      const limit = budgets[level]?.[period];
      if (limit === undefined) return [];
      return {
        whose,
        isProject: whose === PROJECT,
        period,
        limit: toMicros(limit),
        spent: spent.get(whose)?.[period] ?? 0,
        reserved: sum(running.filter((run) => scopesOf(run)[level] === whose).map((run) => run.reserved)),
      };
    }),
  );
}

export function describeBudget({ whose, period, limit }: Allowance): string {
  return `the budget of ${whose} (${formatUsd(toUsd(limit))} a ${period})`;
}

/** Tells of each budget once in each period. */
export async function warnOfBudgets(
  db: Db,
  settings: Settings,
  job: Job,
  item: string,
  now: number,
): Promise<void> {
  for (const allowance of allowancesOf(settings, job, item, await readSpent(db, now), [])) {
    const { whose, isProject, period, limit, spent } = allowance;
    if (spent < limit * WARN_AT) continue;
    const warned = fact<string>(`budget-warning:${whose}:${period}`);
    const periodName = utcDate(now).slice(0, period === "day" ? 10 : 7);
    if ((await warned.read(db)) === periodName) continue;
    await warned.write(db, periodName);
    await addSignal(db, {
      kind: "notice",
      subject: `budget-warning:${isProject ? "" : job.name}`,
      cause: periodName,
      title: `${Math.floor((spent / limit) * 100)}% of ${describeBudget(allowance)} is spent`,
      detail: `${formatUsd(toUsd(spent))} so far. Runs that no longer fit will be held until the ${period} ends, in UTC.`,
      job: isProject ? undefined : job.name,
      command: "runleash status",
    });
  }
}
