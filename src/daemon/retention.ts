import { setImmediate as breathe } from "node:timers/promises";
import type { Project } from "../config/project.ts";
import type { Db } from "../store/db.ts";
import { jobsWithHistory, pruneHistory, prunePayloads } from "../store/retention.ts";
import { pruneWebhookRecords } from "../store/webhook-log.ts";
import { DAY } from "../time.ts";

const HISTORY = 366 * DAY;

/** The ledger is never pruned: it is a row a day for each job and item. */
export async function applyRetention(db: Db, { jobs, settings }: Project, now = Date.now()): Promise<void> {
  for (const name of await jobsWithHistory(db)) {
    const retention = jobs.get(name)?.retention ?? settings.retention;
    while (await prunePayloads(db, name, now - retention)) await breathe();
    while (await pruneHistory(db, name, now - Math.max(HISTORY, retention))) await breathe();
  }
  await pruneWebhookRecords(db, now);
}
