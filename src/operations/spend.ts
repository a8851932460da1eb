import { sum, toUsd } from "../money.ts";
import { dailySpend } from "../store/daily-spend.ts";
import type { Db } from "../store/db.ts";
import { DAY, utcDate } from "../time.ts";

export interface SpendHistory {
  /** Every day, oldest first, with the dollars of each job that cost something. */
  days: { day: string; usd: number; jobs: Map<string, number> }[];
  /** The dearest first. */
  jobs: { job: string; usd: number }[];
}

export async function spendHistory(db: Db, length = 30, now = Date.now()): Promise<SpendHistory> {
  const dayAt = (index: number) => utcDate(now - (length - 1 - index) * DAY);
  const rows = await dailySpend(db, dayAt(0));
  const total = (some: typeof rows) => toUsd(sum(some.map(({ cost }) => cost)));
  return {
    days: Array.from({ length }, (_, index) => {
      const day = dayAt(index);
      const ofDay = rows.filter((row) => row.day === day);
      return { day, usd: total(ofDay), jobs: new Map(ofDay.map(({ job, cost }) => [job, toUsd(cost)])) };
    }),
    jobs: [...new Set(rows.map(({ job }) => job))]
      .map((job) => ({ job, usd: total(rows.filter((row) => row.job === job)) }))
      .sort((a, b) => b.usd - a.usd),
  };
}
