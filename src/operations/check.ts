import { alertChannels } from "../alerts/routing.ts";
import type { Job } from "../config/job.ts";
import { missingSecrets } from "../config/missing-secrets.ts";
import { type Project, requireJob } from "../config/project.ts";
import { CREDENTIAL_VARIABLES } from "../config/secret-places.ts";
import { describeStep } from "../delivery/destinations.ts";
import { serviceOnlySecrets, serviceWarnings } from "../service/warnings.ts";
import { DAY } from "../time.ts";
import { nextSlots } from "../triggers/cron/slots.ts";
import { checkReadiness, type Readiness } from "./check-job.ts";

export type CheckReport = Awaited<ReturnType<typeof checkProject>>;
export type JobCheck = ReturnType<typeof describeJob> & Readiness;

const PREFLIGHTS_AT_ONCE = 4;

export async function checkProject(project: Project, only?: string, now = Date.now()) {
  const jobs = only ? [requireJob(project, only)] : [...project.jobs.values()];
  const serviceOnly = serviceOnlySecrets(project, jobs);
  const checked: JobCheck[] = [];
  for (let start = 0; start < jobs.length; start += PREFLIGHTS_AT_ONCE) {
    const some = jobs.slice(start, start + PREFLIGHTS_AT_ONCE);
    checked.push(
      ...(await Promise.all(
        some.map(async (job) => ({
          ...describeJob(project, job, now),
          ...(await checkReadiness(project, job, serviceOnly)),
        })),
      )),
    );
  }
  const broken = only ? [] : [...project.broken].map(([job, { message }]) => ({ job, message }));
  // Having no credential yet is how every project starts, and is no fault of its files.
  const isRefused = checked.some(({ refusal }) => refusal && refusal.reason !== "auth");
  return {
    ok: broken.length === 0 && !isRefused,
    budget: project.settings.budget,
    jobs: checked,
    broken,
    service_only_secrets: serviceOnly,
    warnings: [...warningsOf(project, checked, serviceOnly), ...serviceWarnings(project, jobs)],
  };
}

function describeJob(project: Project, job: Job, now: number) {
  const { cron, watch, webhook, after } = job.on;
  return {
    name: job.name,
    triggers: [
      cron && `cron "${cron.schedule}" in ${cron.timezone ?? "the machine's zone"}`,
      watch && `changes to ${watch.paths.join(", ")}`,
      webhook && `${webhook.from} webhooks to /hooks/${job.name}`,
      ...after.map((name) => `the success of ${name}`),
    ].filter((trigger) => trigger !== undefined),
    timezone: cron?.timezone,
    next: cron ? nextSlots(cron, now, 3).map((at) => new Date(at).toISOString()) : [],
    items: job.items?.length ?? null,
    rights: {
      tools: job.tools.map(({ tool, scope }) => (scope ? `${tool}(${scope})` : tool)),
      mcp: Object.entries(job.mcp).map(([server, { tools, write_tools }]) => ({
        server,
        tools,
        write_tools,
      })),
      workdir: job.workdir ?? null,
      hooks: job.settings ?? null,
      trusted: job.trusted,
    },
    model: job.model,
    limits: { ...job.limits, time: job.limits.time / 1000 },
    worst_case: worstCase(project, job, now),
    approve: job.approve,
    deliver: job.deliver.map(describeStep),
    alerts: alertChannels(project, job),
  };
}

/** In dollars: the least of what its budgets allow and what its schedule or rate can start. */
function worstCase({ settings }: Project, job: Job, now: number) {
  const { cron, watch, webhook, after } = job.on;
  const items = job.items?.length ?? 1;
  const within = (period: "day" | "month", length: number) => {
    const byRate = job.rate ? Math.ceil(length / job.rate.per) * job.rate.starts * job.limits.usd : Infinity;
    const allowed = Math.min(
      settings.budget[period],
      job.budget[period],
      (job.budget.item[period] ?? Infinity) * items,
      byRate,
    );
    if (!cron || watch || webhook || after.length > 0) return allowed;
    const perSlot = items * job.limits.usd;
    const slots = nextSlots(cron, now, Math.min(Math.ceil(allowed / perSlot), 1000));
    const inPeriod = slots.filter((at) => at < (slots[0] ?? now) + length).length;
    return inPeriod === slots.length ? allowed : inPeriod * perSlot;
  };
  const month = within("month", 31 * DAY);
  return { run: job.limits.usd, day: Math.min(within("day", DAY), month), month };
}

function warningsOf({ settings, secrets }: Project, jobs: JobCheck[], serviceOnly: string[]): string[] {
  const missingIn = (config: object = {}) => missingSecrets(secrets, config, undefined, serviceOnly);
  const isServicePaid = CREDENTIAL_VARIABLES.some((name) => serviceOnly.includes(name));
  const unpaid = jobs.find(({ refusal }) => refusal?.reason === "auth")?.refusal;
  const unheard = jobs.filter(({ alerts }) => alerts.length === 0).map(({ name }) => name);
  const whose = unheard.length === jobs.length ? "Alerts" : `Alerts of ${unheard.join(", ")}`;
  const used = [...new Set(jobs.flatMap(({ alerts }) => alerts))];
  return [
    ...(unpaid && !isServicePaid ? [unpaid.message] : []),
    ...(unheard.length > 0
      ? [`${whose} reach no one: failures show only in the log. Add a channel to runleash.yaml.`]
      : []),
    ...used.flatMap((name) =>
      missingIn(settings.channels[name]).map((missing) => `Alerts to ${name} reach no one: ${missing}`),
    ),
    ...missingIn({ database: settings.database }).map((missing) => `The store cannot be opened: ${missing}`),
    ...missingIn(settings.heartbeat).map((missing) => `No heartbeat is sent: ${missing}`),
  ];
}
