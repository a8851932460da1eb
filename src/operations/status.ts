import { findItem, type Job } from "../config/job.ts";
import { sum, toUsd } from "../money.ts";
import type { Status } from "../outcome.ts";
import { breaker, describeBreaker } from "../queue/breaker.ts";
import type { Runtime } from "../runtime.ts";
import { countOpenRuns, latestEndedRuns } from "../store/history.ts";
import { openIncidents } from "../store/incidents.ts";
import { laneHeads } from "../store/lanes.ts";
import { currentSpend, type Spend } from "../store/ledger.ts";
import { unreadFiles } from "../store/loaded-files.ts";
import { channelHealth } from "../store/outbox.ts";
import { isPaused, readPauses } from "../store/pauses.ts";
import { isDaemonRunning } from "../store/presence.ts";
import { failingItems, runningRuns } from "../store/runs.ts";
import { nextSlots } from "../triggers/cron/slots.ts";
import { findNodes } from "./cluster.ts";
import { viewOf } from "./runs.ts";

export type StatusReport = Awaited<ReturnType<typeof readStatus>>;

export async function readStatus(runtime: Runtime, now = Date.now()) {
  const { db, project } = runtime;
  const daemon = isDaemonRunning(project.stateFolder);
  const nodes = await findNodes(runtime);
  const spend = await currentSpend(db, now);
  const pauses = await readPauses(db);
  const open = await countOpenRuns(db);
  const heads = await laneHeads(db, null);
  const account = await breaker.read(db);
  const latest = await latestEndedRuns(db, [...project.jobs.keys()]);
  const reserved = toUsd(sum((await runningRuns(db)).map((run) => run.reserved)));

  const incidents = await openIncidents(db);
  const failing = new Map<string, string[]>();
  for (const { job = "", subject } of incidents) {
    if (subject === `job:${job}` && project.jobs.get(job)?.items)
      failing.set(job, await failingItems(db, job));
  }
  const jobs = [...project.jobs.values()].map((job) => {
    const count = (status: Status) =>
      open.find((row) => row.job === job.name && row.status === status)?.runs ?? 0;
    const last = latest.find((run) => run.job === job.name);
    const [next] = job.on.cron ? nextSlots(job.on.cron, now, 1) : [];
    return {
      name: job.name,
      triggers: triggersOf(job),
      paused: isPaused(pauses, job.name),
      next: next === undefined ? null : new Date(next).toISOString(),
      queued: count("queued"),
      held: count("held"),
      running: count("running"),
      awaiting_approval: count("awaiting_approval"),
      failing_items: failing.get(job.name)?.filter((item) => findItem(job, item)) ?? [],
      last: last ? viewOf(last) : null,
      spend: spendAgainst(
        job.budget,
        spend.filter((row) => row.job === job.name),
      ),
    };
  });
  const holds = new Map(
    heads.flatMap(({ job, hold, message }) => (hold ? [[`${job} ${hold}`, { job, hold, message }]] : [])),
  );

  return {
    daemon,
    nodes,
    needs_reload: daemon ? await unreadFiles(db, project) : [],
    paused: pauses.all,
    account: account
      ? {
          reason: account.reason,
          message: describeBreaker(account),
          until: new Date(account.until).toISOString(),
        }
      : null,
    spend: { ...spendAgainst(project.settings.budget, spend), reserved },
    jobs,
    holds: [...holds.values()],
    broken: [...project.broken].map(([job, { message }]) => ({ job, message })),
    incidents,
    dead_channels: await channelHealth(db),
  };
}

export function triggersOf({ on }: Job): string[] {
  const triggers = [
    on.cron && "cron",
    on.watch && "watch",
    on.webhook && "webhook",
    on.after.length > 0 && "after",
  ];
  const present = triggers.filter((trigger) => typeof trigger === "string");
  return present.length > 0 ? present : ["manual"];
}

function spendAgainst(budget: { day: number; month: number }, rows: Spend[]) {
  const within = (period: "day" | "month") => ({
    usd: toUsd(sum(rows.map((row) => row[period]))),
    budget: budget[period],
  });
  return { day: within("day"), month: within("month") };
}
