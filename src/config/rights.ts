import { resolve } from "node:path";
import { isWithin } from "../paths.ts";
import type { Job } from "./job.ts";
import { fillKnown } from "./placeholders.ts";
import type { Complaint } from "./problems.ts";
import type { Step } from "./step-schema.ts";
import { suggest } from "./suggest.ts";
import { EDIT_TOOLS, mcpToolName, type ToolRule } from "./tool-schema.ts";

/** The CLI's own tools that the agent is offered. Edit brings Write, which makes new files in the same scope. */
export function builtInTools({ tools, deny }: Job): string[] {
  const names = (rules: ToolRule[]) => rules.flatMap(({ tool }) => (tool === "Edit" ? EDIT_TOOLS : tool));
  const hidden = names(deny.filter(({ tool, scope }) => !scope || (tool === "Bash" && scope === "*")));
  return [...new Set(names(tools))].filter((tool) => !hidden.includes(tool));
}

export function mcpTools(job: Job, lists: ("tools" | "write_tools")[] = ["tools", "write_tools"]): string[] {
  return Object.entries(job.mcp).flatMap(([name, server]) =>
    lists.flatMap((list) => server[list]).map((tool) => mcpToolName(name, tool)),
  );
}

export function offeredTools(job: Job): string[] {
  return [...builtInTools(job), ...mcpTools(job)];
}

export function writingTools(job: Job): string[] {
  const builtIn = builtInTools(job).filter((tool) => tool === "Bash" || EDIT_TOOLS.includes(tool));
  return [...builtIn, ...mcpTools(job, ["write_tools"])];
}

/** Whether the agent itself can change anything: if so, a run that was cut short is never repeated unasked. */
export function canWrite(job: Job): boolean {
  return writingTools(job).length > 0;
}

export function usesSandbox(job: Job): boolean {
  return job.sandbox !== false && builtInTools(job).includes("Bash");
}

export function stepsOf(job: Job): Step[] {
  const deliveries = job.deliver.filter((step) => "run" in step);
  return [...job.prepare, job.expect.run, job.render, ...deliveries].filter((step) => step !== undefined);
}

/** The job's rights that need `trusted: true`, each named in a few words. `root` is the project's folder. */
export function wideRights(job: Job, root: string): Complaint[] {
  const tools = job.tools.flatMap((rule, index) =>
    wideUses(rule, job, root).map((message) => ({ path: ["tools", index], message })),
  );
  const servers = Object.entries(job.mcp).flatMap(([name, { write_tools }]) =>
    write_tools.length > 0 ? { path: ["mcp", name, "write_tools"], message: `writing through ${name}` } : [],
  );
  return [...tools, ...servers];
}

/** Expectations that no run of the job could meet. */
export function checkExpectedTools(job: Job): Complaint[] {
  const offered = offeredTools(job);
  return job.expect.tools.flatMap((tool, index) =>
    offered.includes(tool)
      ? []
      : {
          path: ["expect", "tools", index],
          message: `the job has no tool "${tool}". ${suggest(tool, offered)}`,
        },
  );
}

function wideUses({ tool, scope = "" }: ToolRule, job: Job, root: string): string[] {
  if (EDIT_TOOLS.includes(tool)) return namesSomething(scope) ? [] : [`unscoped ${tool}`];
  if (tool === "WebSearch" || (tool === "WebFetch" && isOpenWeb(scope.replace("domain:", "")))) {
    return [`open web access through ${tool}`];
  }
  if (tool !== "Bash") return [];
  if (!job.sandbox) return ["Bash without the sandbox"];
  // Bash can write anywhere in workdir, and whatever runs there next runs outside the sandbox.
  const neighbour = job.settings ? "hooks" : programInWorkdir(job, root);
  return [
    ...(job.sandbox.domains.some(isOpenWeb) ? ["open web access through Bash"] : []),
    ...(neighbour ? [`Bash beside ${neighbour}`] : []),
  ];
}

/** A scope of wildcards alone is no scope. */
function namesSomething(scope: string): boolean {
  return /[\p{L}\p{N}]/u.test(scope.replace(/\[.*?\]/g, ""));
}

/** Anyone can own a name under `*` or `*.com`. */
function isOpenWeb(domain: string): boolean {
  return domain === "" || (domain.includes("*") && !/^\*\.[^*.]+\.[^*]+$/.test(domain));
}

function programInWorkdir(job: Job, root: string): string | undefined {
  const workdir = job.workdir ? resolve(root, job.workdir) : "/{{scratch}}";
  const isInside = (template: string) => isWithin(workdir, resolve(root, fillKnown(template, { workdir })));
  const runsInside = (cwd: string, command: string[]) => [cwd, ...programFiles(command)].some(isInside);
  const step = stepsOf(job).find(({ cwd, run }) => runsInside(cwd, run));
  if (step) return `a step that runs in workdir (${step.run[0]})`;
  const [name] =
    Object.entries(job.mcp).find(
      ([, one]) => "command" in one && runsInside(".", [one.command, ...one.args]),
    ) ?? [];
  return name && `an MCP server that runs in workdir (${name})`;
}

export const SCRIPT_NAME = /[^/]\.(?:[cm]?[jt]s|py|rb|pl|php|(?:ba|z)?sh|awk|jq)$/;

/** The arguments of a command that name its own code: the program, and a script given to an interpreter. */
export function programFiles(command: string[]): string[] {
  return command.filter((word, index) =>
    index === 0 ? word.includes("/") : SCRIPT_NAME.test(word) && !/[\s=]/.test(word),
  );
}
