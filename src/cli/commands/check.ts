import { loadProject } from "../../config/project.ts";
import { formatUsd } from "../../money.ts";
import { checkProject, type JobCheck } from "../../operations/check.ts";
import { formatDuration, SECOND } from "../../time.ts";
import { counted } from "../../words.ts";
import { type Cell, type Options, print, printAside, printJson, printTable, styled } from "../output.ts";

export async function check({ directory, json }: Options, only?: string): Promise<void> {
  const report = await checkProject(loadProject(directory), only);
  const { ok, jobs, broken, warnings, budget, service_only_secrets: serviceOnly } = report;
  if (!ok) process.exitCode = 2;
  if (json) return printJson(report);
  for (const job of jobs) printJob(job);
  print(`The project spends at most ${formatUsd(budget.day)} a day and ${formatUsd(budget.month)} a month.`);
  const credential = jobs.find(({ guard, refusal }) => guard && !refusal)?.guard?.credential;
  if (credential) print(`Runs are paid by ${credential}.`);
  if (serviceOnly.length > 0)
    print(
      `Only the service has ${serviceOnly.join(", ")}, so nothing that needs it was tried, or can run from this shell.`,
    );
  for (const warning of warnings) print(styled("yellow", "warning: "), warning);
  for (const { message } of broken) printAside(styled("red", "error: "), message);
}

function printJob(job: JobCheck): void {
  const { rights, limits, worst_case: worst, guard, refusal } = job;
  const slot = (iso: string) =>
    new Date(iso)
      .toLocaleString("en-GB", {
        timeZone: job.timezone,
        weekday: "short",
        day: "numeric",
        month: "short",
        hour: "2-digit",
        minute: "2-digit",
        second: job.next.every((at) => at.endsWith(":00.000Z")) ? undefined : "2-digit",
      })
      .replaceAll(",", "");
  const row = (label: string, value: Cell | undefined): Cell[][] =>
    value ? [[styled("dim", label), value]] : [];
  print(styled("bold", job.name), job.items ? ` (${counted(job.items, "item")})` : "");
  printTable(
    [
      ...row("starts on", job.triggers.join("; ") || `runleash run ${job.name}`),
      ...row("next", job.next.map(slot).join(", ")),
      ...row(
        "rights",
        `${rights.tools.join(", ") || "no built-in tools"} in ${rights.workdir ?? "a scratch folder"}; hooks ${rights.hooks ?? "off"}${rights.trusted ? "; TRUSTED" : ""}`,
      ),
      ...rights.mcp.flatMap(({ server, tools, write_tools }) => {
        const listed = [...tools, ...write_tools];
        const hidden = guard?.mcp[server]?.filter(({ name }) => !listed.includes(name)) ?? [];
        return [
          ...row(
            `mcp ${server}`,
            [...tools, ...write_tools.map((name) => `${name} (writes)`)].join(", ") || "no tools listed",
          ),
          ...row(
            "  hidden",
            hidden.map(({ name, destructive }) => (destructive ? `${name} (destructive)` : name)).join(", "),
          ),
        ];
      }),
      ...row(
        "each run",
        `${job.model}, at most ${limits.turns} turns, ${formatUsd(limits.usd)} and ${formatDuration(limits.time * SECOND)}`,
      ),
      ...row("worst case", `${formatUsd(worst.day)} a day, ${formatUsd(worst.month)} a month`),
      ...row(
        "delivers",
        `${job.deliver.join("; ") || "nowhere; the result is stored"}${job.approve ? ", once approved" : ""}`,
      ),
      ...row("alerts", job.alerts.join(", ")),
      ...row(
        "guard",
        guard && !refusal ? styled("green", `verified with Claude Code ${guard.version}`) : undefined,
      ),
      ...row("refused", refusal && refusal.reason !== "auth" ? styled("red", refusal.message) : undefined),
      ...job.missing.flatMap((missing) => row("not ready", styled("yellow", missing))),
    ],
    "  ",
  );
  print();
}
