import { loadProject, requireJob } from "../../config/project.ts";
import { type DeliveryReport, listDeliveries } from "../../operations/deliveries.ts";
import { type SendOptions, sendWebhook } from "../../operations/send-webhook.ts";
import { withStore } from "../../operations/session.ts";
import {
  type Cell,
  headings,
  localTime,
  type Options,
  print,
  printJson,
  printTable,
  styled,
} from "../output.ts";

const STYLES = { accepted: "green", ignored: "dim", deferred: "yellow", refused: "red" } as const;

export async function send(options: Options & SendOptions, job: string, file: string): Promise<void> {
  const result = await sendWebhook(loadProject(options.directory), job, file, options);
  const { status, outcome, reason, explanation, detail, run } = result;
  if (outcome !== "accepted") process.exitCode = 1;
  if (options.json) return printJson(result);
  print(`${status} ${reason}. ${explanation}${detail ? ` (${detail})` : ""}`);
  if (run)
    print(outcome === "accepted" ? `Next: runleash show ${run}` : `To run it again: runleash retry ${run}`);
}

export async function deliveries(options: Options & { limit: number }, job?: string): Promise<void> {
  const { directory, json, limit } = options;
  const report = await withStore(directory, (db) => listDeliveries(db, job, limit));
  const hint = report.totals.some((total) => job === undefined || total.job === job)
    ? ""
    : whySilent(directory, job);
  if (json) return printJson(report);
  if (report.totals.length > 0) printReport(report);
  if (hint) print(hint);
}

/** Throws for a job that is unknown or broken. */
function whySilent(directory: string, name: string | undefined): string {
  const job = name === undefined ? undefined : requireJob(loadProject(directory), name);
  if (job && !job.on.webhook) return `${job.file} has no on.webhook.`;
  return `No request has reached /hooks/${name ?? "JOB"}. Check that \`runleash start\` is running, that your proxy forwards to \`listen\`, and the sender's own log.`;
}

function printReport({ recent, totals }: DeliveryReport): void {
  printTable([
    headings("WHEN", "JOB", "ANSWER", "EVENT", "DETAIL"),
    ...recent.map((entry) => [
      localTime(entry.at),
      entry.job ?? "-",
      answerOf(entry),
      entry.event ?? "",
      entry.run ? `run ${entry.run}` : (entry.detail ?? ""),
    ]),
  ]);
  print();
  printTable([
    headings("IN ALL", "JOB", "ANSWER", "MEANING"),
    ...totals.map((total) => [String(total.count), total.job ?? "-", answerOf(total), total.explanation]),
  ]);
}

function answerOf({ outcome, status, reason }: Omit<DeliveryReport["totals"][number], "count">): Cell {
  return styled(STYLES[outcome], `${status} ${reason}`);
}
