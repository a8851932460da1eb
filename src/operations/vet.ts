import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { UsageError } from "../errors.ts";
import { EVENTS } from "../hooks/events.ts";
import type { Finding } from "../hooks/finding.ts";
import { type Handler, type Hook, readHooksFile } from "../hooks/hooks-file.ts";
import { lintHook } from "../hooks/lint.ts";
import { hashFiles, savePins } from "../hooks/lock.ts";
import { lintProbes, type Probe, probeHook } from "../hooks/probe.ts";
import { filesNamedBy } from "../hooks/scripts.ts";

export interface VettedHook {
  event: string;
  matcher: string | undefined;
  /** When it runs, and what it does, in words. */
  when: string;
  does: string;
  probes: Probe[];
  findings: { level: Finding["level"]; line: number; message: string }[];
}

export interface VetReport {
  file: string;
  hooks: VettedHook[];
  /** Empty if any finding is an error. */
  pinned: string[];
}

/** Explains, lints and tries a job's hooks, and pins them if nothing is wrong. */
export async function vetJob(project: Project, job: Job): Promise<VetReport> {
  const { root } = project;
  const file = job.settings;
  if (!file) {
    throw new UsageError(
      `${job.file} has no \`settings\`, so all its hooks are off and there is nothing to vet.`,
    );
  }
  const { hooks, lineOf } = readHooksFile(root, file);
  const named = hooks.map((hook) => ({ hook, ...filesNamedBy(root, hook) }));
  // Hashed before anything runs, so that what is pinned is what was tried.
  const pins = hashFiles(root, [file, ...named.flatMap(({ files }) => files)]);
  const vetted: VettedHook[] = [];
  for (const { hook, findings: unpinnable } of named) {
    const linted = [...lintHook(hook, job), ...unpinnable];
    const probes = linted.some(isError) ? [] : await probeHook(project, job, hook);
    const findings = [...linted, ...lintProbes(hook, probes)].map(({ path, ...rest }) => ({
      ...rest,
      line: lineOf(path),
    }));
    vetted.push({
      event: hook.event,
      matcher: hook.matcher,
      when: whenOf(hook),
      does: actionOf(hook.handler),
      probes,
      findings,
    });
  }
  if (vetted.some(({ findings }) => findings.some(isError))) return { file, hooks: vetted, pinned: [] };
  savePins(root, file, pins);
  return { file, hooks: vetted, pinned: Object.keys(pins) };
}

function isError({ level }: Pick<Finding, "level">): boolean {
  return level === "error";
}

function whenOf({ event, handler }: Hook): string {
  const condition = handler.if ? `. Only if ${handler.if}, which the samples disregard` : "";
  return EVENTS[event].meaning + condition;
}

function actionOf(handler: Handler): string {
  switch (handler.type) {
    case "command":
      return `runs, outside any sandbox: ${[handler.command, ...(handler.args ?? [])].join(" ")}`;
    case "http":
      return `posts to ${new URL(handler.url).origin}`;
    case "mcp_tool":
      return `calls ${handler.tool} on the MCP server ${handler.server}`;
    default:
      return `asks a model: ${handler.prompt}`;
  }
}
