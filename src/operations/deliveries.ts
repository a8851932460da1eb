import type { Db } from "../store/db.ts";
import { readDeliveryCounts, readLog } from "../store/webhook-log.ts";
import { isReason, REASONS, type Reason } from "../triggers/webhook/verdict.ts";

interface Explained {
  /** Null for a request that named no job with a webhook. */
  job: string | null;
  reason: Reason;
  outcome: (typeof REASONS)[Reason]["outcome"];
  status: number;
  explanation: string;
}

/** `event` and `detail` may hold outside text. */
export interface DeliveryReport {
  /** Newest first. */
  recent: (Explained & { at: string; event: string | null; detail: string | null; run: string | null })[];
  /** Since the store was made. */
  totals: (Explained & { count: number })[];
}

/** What became of the requests to one job, or to all. Those with a wrong address may have been meant for any. */
export async function listDeliveries(db: Db, job?: string, limit = 20): Promise<DeliveryReport> {
  const jobs = job === undefined ? undefined : [job, ""];
  const entries = await readLog(db, jobs, limit);
  const counts = (await readDeliveryCounts(db)).filter((count) => jobs?.includes(count.job) ?? true);
  return {
    recent: entries.flatMap(({ at, job, reason, ...particulars }) =>
      isReason(reason) ? { at: new Date(at).toISOString(), ...explain(job, reason), ...particulars } : [],
    ),
    totals: counts
      .flatMap(({ job, label, total }) => (isReason(label) ? { ...explain(job, label), count: total } : []))
      .sort((a, b) => b.count - a.count),
  };
}

function explain(job: string, reason: Reason): Explained {
  const { outcome, status, explanation } = REASONS[reason];
  return { job: job || null, reason, outcome, status, explanation };
}
