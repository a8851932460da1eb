import type { Project } from "../config/project.ts";
import { formatUsd, sum, toUsd } from "../money.ts";
import type { Status } from "../outcome.ts";
import { runLabel } from "../outcome.ts";
import type { Db } from "../store/db.ts";
import { failingItems, hasRuns, type Run, runsOfEvent, UNFINISHED } from "../store/runs.ts";
import { addSignal, type Signal } from "../store/signals.ts";
import { breaker } from "./breaker.ts";

const SUMMARY_WORDS: [Status, string][] = [
  ["succeeded", "sent"],
  ["awaiting_approval", "awaiting approval"],
  ["skipped", "skipped"],
  ["failed", "failed"],
  ["cancelled", "cancelled"],
];

/** Signals what a person should know of a run that has ended. A batch is spoken of once, when its last run ends. */
export async function announceEnding(db: Db, project: Project, run: Run): Promise<void> {
  const signals = (await isToldByBreaker(db, run)) ? [] : failureSignals(run);
  if (!(await hasRuns(db, UNFINISHED, run.event))) {
    const isMidway = await isBeingDecided(db, run);
    const batch = isMidway ? [run] : await runsOfEvent(db, run.event);
    if (!isMidway) signals.push(...(batch.length > 1 ? batchSignals(run, batch) : loneSignals(run)));
    if (batch.some(isGood) && !(await hasFailingItem(db, project, run.job))) {
      signals.push({ kind: "recovery", subject: `job:${run.job}` });
    }
  }
  for (const signal of signals) await addSignal(db, signal);
}

/** Someone is going through a batch's results one by one, and has more to approve or reject. */
async function isBeingDecided(db: Db, { event, stage, status }: Run): Promise<boolean> {
  const wasDecided = stage === "deliver" || (stage === "render" && status === "cancelled");
  return wasDecided && hasRuns(db, ["awaiting_approval"], event);
}

function isGood({ status }: Run): boolean {
  return status === "succeeded" || status === "skipped";
}

/** Of a run that met a failing account and changed nothing, there is no more to say. */
async function isToldByBreaker(db: Db, { reason, may_write }: Run): Promise<boolean> {
  return (reason === "auth" || reason === "quota") && !may_write && (await breaker.read(db)) !== undefined;
}

/** Items also run one by one, by hand or `after` another job, so one good run does not speak for all. */
async function hasFailingItem(db: Db, project: Project, name: string): Promise<boolean> {
  const items = project.jobs.get(name)?.items?.map((item) => item.name) ?? [""];
  return (await failingItems(db, name)).some((item) => items.includes(item));
}

function about({ id, job, item, exit_code, cost }: Run) {
  return {
    job,
    run: { id, item, exitCode: exit_code || null, usd: toUsd(cost) },
    command: `runleash show ${id}`,
  };
}

function failureSignals(run: Run): Signal[] {
  if (!run.reason) return [];
  const title = `${runLabel(run)} failed: ${run.reason}`;
  return [
    {
      ...about(run),
      kind: "problem",
      subject: `job:${run.job}`,
      cause: run.reason,
      title,
      detail: run.message ?? "",
    },
  ];
}

function loneSignals(run: Run): Signal[] {
  const shared = { ...about(run), cause: run.id };
  if (run.status === "succeeded") {
    return [
      {
        ...shared,
        kind: "success",
        subject: `job:${run.job}`,
        title: `${runLabel(run)} succeeded`,
        detail: run.trigger === "manual" ? "It was run by hand." : run.summary,
      },
    ];
  }
  if (run.status !== "awaiting_approval") return [];
  const detail = `Read it, then type \`runleash approve ${run.id}\` or \`runleash reject ${run.id}\`.`;
  return [
    {
      ...shared,
      kind: "notice",
      subject: `approval:${run.job}`,
      title: `${runLabel(run)} awaits approval`,
      detail,
    },
  ];
}

/** Items that fail for one reason share an alert, which quotes only the first. */
function describeException({ item, status, reason, message }: Run): string {
  const said = message?.split("\n").slice(0, 2).join(" ").slice(0, 200);
  return reason ? `${item}: ${status} (${reason}). ${said}` : `${item}: ${status}`;
}

function batchSignals(last: Run, batch: Run[]): Signal[] {
  const having = (wanted: Status) => batch.filter(({ status }) => status === wanted);
  const awaitsApproval = having("awaiting_approval").length > 0;
  const counts = SUMMARY_WORDS.flatMap(([status, word]) =>
    having(status).length > 0 ? `${having(status).length} ${word}` : [],
  ).join(", ");
  const exceptions = [...having("failed"), ...having("skipped"), ...having("cancelled")];
  const lines = [
    `${batch.length} items for ${last.date} cost ${formatUsd(toUsd(sum(batch.map(({ cost }) => cost))))}.`,
    ...exceptions.map(describeException),
    ...(awaitsApproval ? [`Read them, then type \`runleash approve --job ${last.job}\`.`] : []),
  ];
  const summary = {
    job: last.job,
    subject: `batch:${last.job}`,
    // The same counts again are no news, unless there is more to approve.
    cause: awaitsApproval ? last.event : counts,
    title: `${last.job}: ${counts}`,
    detail: lines.join("\n"),
    command: `runleash runs ${last.job}`,
  };
  const isSuccess = batch.every(isGood) && having("succeeded").length > 0;
  const notice: Signal = { ...summary, kind: "notice" };
  return isSuccess
    ? [
        { ...notice, isAlsoSuccess: true },
        { ...summary, kind: "success" },
      ]
    : [notice];
}
