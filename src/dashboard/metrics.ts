import { Counter, Gauge, Registry } from "prom-client";
import { listDeliveries } from "../operations/deliveries.ts";
import { readStatus } from "../operations/status.ts";
import { readTotals } from "../operations/totals.ts";
import type { Runtime } from "../runtime.ts";
import { SECOND } from "../time.ts";

/** A value and its labels. A job's label is `job_name`, since Prometheus keeps `job` for itself. */
type Sample = [value: number, labels?: Record<string, string>];

const PERIODS = ["day", "month"] as const;
const ENDED = ["succeeded", "skipped", "failed", "cancelled"];
const OPEN = ["queued", "held", "running", "awaiting_approval"] as const;

/** Read from the store at each scrape, so restarts and runs outside the daemon change nothing. */
export async function metrics(runtime: Runtime, problem: string | undefined): Promise<Registry> {
  const { jobs, spend, incidents, dead_channels, broken } = await readStatus(runtime);
  const { runs, lastSuccesses } = await readTotals(runtime.db);
  const { totals: deliveries } = await listDeliveries(runtime.db, undefined, 0);

  const registry = new Registry();
  function add(Kind: typeof Counter | typeof Gauge, name: string, help: string, samples: Sample[]) {
    if (samples.length === 0) return;
    const labelNames = Object.keys(samples[0]?.[1] ?? {});
    const metric = new Kind({ name: `runleash_${name}`, help, labelNames, registers: [registry] });
    for (const [value, labels = {}] of samples) metric.inc(labels, value);
  }
  const ofJobs = (samplesOf: (job: (typeof jobs)[number]) => Sample[]) =>
    jobs.flatMap((job) =>
      samplesOf(job).map(([value, labels]): Sample => [value, { job_name: job.name, ...labels }]),
    );

  add(Gauge, "healthy", "1 while the store, the queue and the scheduler work.", [[Number(!problem)]]);
  add(Counter, "runs_total", "Real runs that have ended.", [
    // A series that starts at zero lets `increase` see its first failure.
    ...ofJobs(() => ENDED.map((status) => [0, { status }])),
    ...runs.map(({ job, status, count }): Sample => [count, { job_name: job, status }]),
  ]);
  add(
    Gauge,
    "queue_depth",
    "Runs that have not ended.",
    ofJobs((job) => OPEN.map((status) => [job[status], { status }])),
  );
  add(
    Gauge,
    "last_success_timestamp_seconds",
    "When a real run last succeeded; 0 if none has.",
    ofJobs(({ name }) => [[(lastSuccesses.find(({ job }) => job === name)?.at ?? 0) / SECOND]]),
  );
  for (const [name, key, what] of [
    ["spend", "usd", "Spent"],
    ["budget", "budget", "Allowed"],
  ] as const) {
    const byPeriod = (periods: Pick<typeof spend, "day" | "month">) =>
      PERIODS.map((period): Sample => [periods[period][key], { period }]);
    add(Gauge, `${name}_usd`, `${what} in this UTC day or month.`, byPeriod(spend));
    add(
      Gauge,
      `job_${name}_usd`,
      `${what} in this UTC day or month, by job.`,
      ofJobs((job) => byPeriod(job.spend)),
    );
  }
  add(
    Counter,
    "webhook_deliveries_total",
    "Requests to the webhook listener.",
    deliveries.map(({ job, outcome, reason, count }) => [count, { job_name: job ?? "", outcome, reason }]),
  );
  add(Gauge, "open_incidents", "Problems that have not recovered.", [[incidents.length]]);
  add(Gauge, "broken_jobs", "Job files with errors.", [[broken.length]]);
  add(
    Gauge,
    "undelivered_alerts",
    "Alerts that wait behind a failing channel.",
    Object.keys(runtime.project.settings.channels).map((channel) => [
      dead_channels.find((dead) => dead.channel === channel)?.undelivered ?? 0,
      { channel },
    ]),
  );
  return registry;
}
