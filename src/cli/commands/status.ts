import { commandLog } from "../../log.ts";
import { formatUsd } from "../../money.ts";
import { withRuntime } from "../../operations/session.ts";
import { readStatus, type StatusReport } from "../../operations/status.ts";
import { someOf } from "../../words.ts";
import {
  type Cell,
  headings,
  localTime,
  type Options,
  outcomeOf,
  print,
  printJson,
  printTable,
  styled,
} from "../output.ts";

export async function status({ directory, json }: Options): Promise<void> {
  const report = await withRuntime(directory, commandLog(), readStatus);
  if (json) return printJson(report);
  const { daemon, paused, spend, jobs } = report;
  print(
    "Daemon: ",
    daemon ? styled("green", "running") : styled("yellow", "not running"),
    paused ? ", all jobs paused" : "",
  );
  print(
    `Spent:  ${share(spend.day)} today, ${share(spend.month)} this month`,
    spend.reserved > 0 ? `, ${formatUsd(spend.reserved)} reserved` : "",
    "\n",
  );
  printTable([
    headings("JOB", "TRIGGER", "NOW", "LAST RUN", "NEXT RUN", "TODAY", "MONTH"),
    ...jobs.map((job) => [
      job.name,
      job.triggers.join(", "),
      activityOf(job),
      lastRunOf(job),
      job.next ? localTime(job.next) : "-",
      share(job.spend.day),
      share(job.spend.month),
    ]),
  ]);
  if (report.nodes.length > 0) printNodes(report.nodes);
  const troubles = troublesOf(report);
  if (troubles.length > 0) print(styled("bold", "\nNeeds attention"));
  for (const trouble of troubles) print(`- ${trouble.replaceAll("\n", "\n  ")}`);
}

function printNodes(nodes: StatusReport["nodes"]): void {
  print("");
  printTable([
    headings("NODE", "STATE", "RUNNING", "JOBS"),
    ...nodes.map(({ name, here, state, heard_at, running, concurrency, differs }) => [
      here ? `${name} (this one)` : name,
      state === "silent" && heard_at ? `silent since ${localTime(heard_at)}` : state,
      `${running} of ${concurrency}`,
      differs.length > 0 ? `differ from the files here: ${differs.join(", ")}` : "as here",
    ]),
  ]);
}

function share({ usd, budget }: { usd: number; budget: number }): string {
  return `${formatUsd(usd)} of ${formatUsd(budget)}`;
}

/** The item that happened to end last does not speak for the others. */
function lastRunOf({ last, failing_items: failing }: StatusReport["jobs"][number]): Cell {
  if (failing.length > 0) return styled("red", `failed: ${someOf(failing)}`);
  return last ? outcomeOf(last) : "-";
}

function activityOf(job: StatusReport["jobs"][number]): string {
  const counts = (["running", "queued", "held", "awaiting_approval"] as const).flatMap((state) =>
    job[state] > 0 ? `${job[state]} ${state.replace("_", " ")}` : [],
  );
  return [...(job.paused ? ["paused"] : []), ...counts].join(", ") || "idle";
}

function troublesOf(report: StatusReport): string[] {
  const { account, holds, broken, needs_reload, incidents, dead_channels } = report;
  const isToldAbove = (subject: string) => /^(account|budget|held:|config:|channel:)/.test(subject);
  return [
    ...(account ? [`All jobs are held (${account.reason}): ${account.message}`] : []),
    ...holds.filter(({ hold }) => hold !== "account").map(({ job, message }) => `${job} is held: ${message}`),
    ...broken.map(({ message }) => message),
    ...needs_reload.map(
      (file) => `The daemon has not read the last change to ${file}. Type \`runleash reload\`.`,
    ),
    ...dead_channels.map(
      ({ channel, undelivered, since, error }) =>
        `Channel ${channel} has ${undelivered} undelivered since ${localTime(since)}: ${error}`,
    ),
    ...incidents
      .filter(({ subject }) => !isToldAbove(subject))
      .map(
        ({ title, since, command }) =>
          `${title}, since ${localTime(since)}${command ? `. See: ${command}` : ""}`,
      ),
  ];
}
