import type { Budget, Job } from "../config/job.ts";
import type { Settings } from "../config/project-schema.ts";
import { formatUsd, toMicros, toUsd } from "../money.ts";
import type { Db } from "../store/db.ts";
import { fact } from "../store/facts.ts";
import { currentSpend, type Spend } from "../store/ledger.ts";
import type { Run } from "../store/runs.ts";
import { addSignal } from "../store/signals.ts";
import { utcDate } from "../time.ts";

const WARN_AT = 0.8;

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

export function allowancesOf(
  settings: Settings,
  job: Job,
  item: string,
  spend: Spend[],
  running: Run[],
): Allowance[] {
  const scopes: [whose: string, Budget, covers: (row: { job: string; item: string }) => boolean][] = [
    ["the project", settings.budget, () => true],
    [job.name, job.budget, (row) => row.job === job.name],
    [`${job.name}/${item}`, job.budget.item, (row) => row.job === job.name && row.item === item],
  ];
  return scopes.flatMap(([whose, budget, covers]) =>
    (["month", "day"] as const).flatMap((period) => {
      const limit = budget[period];
      if (limit === undefined) return [];
      const spent = sum(spend.filter(covers).map((row) => row[period]));
      const reserved = sum(running.filter(covers).map((run) => run.reserved));
      return {
        whose,
        isProject: budget === settings.budget,
        period,
        limit: toMicros(limit),
        spent,
        reserved,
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
  for (const allowance of allowancesOf(settings, job, item, await currentSpend(db, now), [])) {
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

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
