import type { Generated, Selectable } from "kysely";
import { DAY } from "../time.ts";
import { readCounters } from "./counters.ts";
import type { Db } from "./db.ts";
import type { CountersTable } from "./tables.ts";

/** Counts requests by job, with the reason as its label. */
export const DELIVERY_COUNTER = "webhook_deliveries";

const LOG_LIFETIME = 30 * DAY;

/** The latest requests to the listener, and what became of each. It holds no payloads. */
export interface WebhookLogTable {
  seq: Generated<number>;
  at: number;
  /** Empty for a request that named no job with a webhook. */
  job: string;
  reason: string;
  event: string | null;
  detail: string | null;
  run: string | null;
}

export type LogEntry = Omit<Selectable<WebhookLogTable>, "seq">;

/** Adds entries that share a job and a reason, and keeps only the latest `keep` of their kind. */
export async function appendToLog(db: Db, entries: LogEntry[], keep: number): Promise<void> {
  const [first] = entries;
  if (!first) return;
  await db.insertInto("webhook_log").values(entries).execute();
  const kind = { job: first.job, reason: first.reason };
  const newestToDrop = db
    .selectFrom("webhook_log")
    .select("seq")
    .where((row) => row.and(kind))
    .orderBy("seq", "desc")
    .limit(1)
    .offset(keep);
  await db
    .deleteFrom("webhook_log")
    .where((row) => row.and(kind))
    .where("seq", "<=", newestToDrop)
    .execute();
}

/** Newest first; of all jobs unless some are named. */
export function readLog(db: Db, jobs: string[] | undefined, limit: number): Promise<LogEntry[]> {
  const all = db.selectFrom("webhook_log").select(["at", "job", "reason", "event", "detail", "run"]);
  return (jobs ? all.where("job", "in", jobs) : all)
    .orderBy("at", "desc")
    .orderBy("seq", "desc")
    .limit(limit)
    .execute();
}

export function readDeliveryCounts(db: Db): Promise<CountersTable[]> {
  return readCounters(db, DELIVERY_COUNTER);
}

/** Drops old log entries, and the marks that can no longer make anything a duplicate. */
export async function pruneWebhookRecords(db: Db, now: number): Promise<void> {
  await db.deleteFrom("webhook_marks").where("expires_at", "<=", now).execute();
  await db
    .deleteFrom("webhook_log")
    .where("at", "<", now - LOG_LIFETIME)
    .execute();
}
