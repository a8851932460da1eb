import { once } from "node:events";
import type { Project } from "../../config/project.ts";
import { formatUsd } from "../../money.ts";
import {
  describeRun,
  filesOfRun,
  findRuns,
  pendingDeliveries,
  type RunDetails,
  readJournal,
} from "../../operations/runs.ts";
import { loadJobsToo, withStore } from "../../operations/session.ts";
import type { Status } from "../../outcome.ts";
import { runLabel } from "../../outcome.ts";
import { writeFolder } from "../../run/folder-files.ts";
import { formatDuration } from "../../time.ts";
import {
  effortOf,
  headings,
  localTime,
  type Options,
  outcomeOf,
  print,
  printAside,
  printJson,
  printTable,
  styled,
} from "../output.ts";

export async function runs(
  options: Options & { limit: number; item?: string; status?: Status },
  job?: string,
): Promise<void> {
  const { directory, json, limit, item, status } = options;
  const found = await withStore(directory, (db) =>
    findRuns(db, { job, item, status, limit }, { withResults: json }),
  );
  if (json) return printJson(found);
  if (found.length === 0) {
    // Only now, since a job that is gone still has its history.
    if (job) (await import("../../config/project.ts")).requireJob(await loadJobsToo(directory), job);
    return print(item || status ? "No such runs." : "No runs yet.");
  }
  printTable([
    headings("RUN", "WHEN", "JOB", "TRIGGER", "COST", "STATUS"),
    ...found.map((run) => [
      run.id,
      localTime(run.created_at),
      runLabel(run),
      run.trigger,
      formatUsd(run.usd),
      outcomeOf(run),
    ]),
  ]);
}

export function show({ directory, json, save }: Options & { save?: string }, id: string): Promise<void> {
  return withStore(directory, async (db) => {
    const run = await describeRun(db, id);
    if (json) printJson(run);
    else printRun(run);
    if (!json && run.status === "awaiting_approval") printApproval(await loadJobsToo(directory), run);
    if (!save) return;
    const files = await filesOfRun(db, id);
    await writeFolder(save, files);
    printAside(`Saved in ${save}: ${files.map(({ name }) => name).join(", ")}`);
  });
}

export function journal(
  { directory, ...filter }: Options & { run?: string; since?: number },
  job?: string,
): Promise<void> {
  return withStore(directory, async (db) => {
    for await (const lines of readJournal(db, { ...filter, job })) {
      const isFlowing = process.stdout.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      if (!isFlowing) await once(process.stdout, "drain");
    }
  });
}

function printApproval(project: Project, run: RunDetails): void {
  const destinations = pendingDeliveries(project, run);
  print(styled("dim", "\nGoes to: "), destinations.join("; ") || "nowhere");
  print(`Type \`runleash approve ${run.id}\` or \`runleash reject ${run.id}\`.`);
}

function printRun(run: RunDetails): void {
  const { guard, started_at: started, finished_at: finished } = run;
  const took =
    started && finished ? `, took ${formatDuration(Date.parse(finished) - Date.parse(started))}` : "";
  const facts = {
    job: runLabel(run),
    status: outcomeOf(run),
    trigger: `${run.trigger}: ${run.summary}`,
    when: `${localTime(started ?? run.created_at)}${took}`,
    node: run.node,
    effort: `${effortOf(run)}${run.attempts > 1 ? `, in ${run.attempts} attempts` : ""}${run.exit_code ? `, exit code ${run.exit_code}` : ""}`,
    guard:
      guard &&
      `Claude Code ${guard.version}; tools: ${guard.tools.join(", ") || "none"}; ${guard.denyRules} deny rules; hooks: ${guard.hooks.length || "off"}`,
    calls: run.tool_calls
      .map(({ tool, outcome }) => (outcome === "ok" ? tool : `${tool} (${outcome})`))
      .join(", "),
    files: run.files.join(", "),
  };
  printTable(
    Object.entries(facts).flatMap(([label, value]) => (value ? [[styled("dim", label), value]] : [])),
  );
  for (const warning of run.warnings) print(styled("yellow", `\nwarning: ${warning}`));
  if (run.message) print(`\n${run.message}`);
  const text = run.rendered ?? run.result;
  if (text)
    print(
      styled("dim", run.status === "failed" ? "\nResult, kept but not delivered:\n" : "\nResult:\n"),
      text.trimEnd(),
    );
}
