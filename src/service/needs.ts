import { basename, dirname, resolve } from "node:path";
import type { SecretRef } from "../config/fields.ts";
import type { Job } from "../config/job.ts";
import { secretsOfJob } from "../config/job-secrets.ts";
import { placeholdersIn } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import { canWrite, stepsOf, usesSandbox } from "../config/rights.ts";

/** What a job asks of the machine, as far as its file tells. Folders are absolute. */
export interface Needs {
  reads: string[];
  writes: string[];
  /** Those that are looked up on the PATH. */
  programs: string[];
  secrets: SecretRef[];
  sandbox: boolean;
}

export function needsOf({ root, settings }: Project, job: Job): Needs {
  const steps = stepsOf(job);
  const folders = (paths: (string | undefined)[]) => paths.flatMap((path) => fixedPart(root, path));
  const stepFolders = steps.map(({ cwd }) =>
    placeholdersIn(cwd)[0]?.name === "workdir" ? job.workdir : cwd,
  );
  const servers = Object.values(job.mcp).flatMap((server) => ("command" in server ? server.command : []));
  return {
    reads: folders([job.workdir, ...(job.on.watch?.paths ?? [])]),
    writes: folders([
      canWrite(job) ? job.workdir : undefined,
      ...stepFolders,
      ...job.deliver.map((step) => ("file" in step ? dirname(step.file) : undefined)),
    ]),
    programs: [...steps.map(({ run: [program = ""] }) => program), ...servers].filter(
      (program) =>
        program !== "runleash" && !program.includes("{{") && (!program.includes("/") || isSudo(program)),
    ),
    secrets: secretsOfJob(job, settings),
    sandbox: usesSandbox(job),
  };
}

export function isSudo(program: string): boolean {
  return ["sudo", "su", "doas", "pkexec"].includes(basename(program));
}

/** The folder above the first placeholder or wildcard. A run's own scratch folders have none. */
function fixedPart(root: string, path: string | undefined): string[] {
  if (path === undefined || /^\{\{ *(out|workdir)\b/.test(path)) return [];
  const parts = path.split("/");
  const open = parts.findIndex((part) => /[{*?]/.test(part));
  return [resolve(root, open < 0 ? path : [...parts.slice(0, open), "."].join("/"))];
}
