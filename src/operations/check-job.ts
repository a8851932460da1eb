import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { checkAgent } from "../agent/run-agent.ts";
import type { Job } from "../config/job.ts";
import { secretBearers } from "../config/job-secrets.ts";
import { missingSecrets } from "../config/missing-secrets.ts";
import { itemValues, placeholdersIn } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import { stepsOf, usesSandbox } from "../config/rights.ts";
import { checkDestinations } from "../delivery/destinations.ts";
import { messageOf } from "../errors.ts";
import type { Failure } from "../outcome.ts";
import { findOnPath, isExecutable } from "../process/programs.ts";
import { makeFolders } from "../run/workspace.ts";
import { makeScratch, removeFolder } from "../scratch.ts";
import { selectFiles } from "../triggers/watch/selection.ts";
import type { GuardReport } from "../verdict/evidence.ts";

export interface Readiness {
  /** Secrets, programs, folders and items' values. They stop this job only. */
  missing: string[];
  guard?: GuardReport | undefined;
  refusal?: Pick<Failure, "reason" | "message"> | undefined;
}

/** Starts the real CLI as a run of this job would, asks it what it loaded, and ends it before any prompt. */
export async function checkReadiness(project: Project, job: Job, serviceOnly: string[]): Promise<Readiness> {
  const missing = [
    ...missingSecrets(project.secrets, secretBearers(job, project.settings), job, serviceOnly),
    ...missingPrograms(project, job),
    ...missingItemValues(job),
    ...missingFolders(project, job),
  ];
  if (missingSecrets(project.secrets, job.mcp, job).length > 0) return { missing };
  const tag = `check-${process.pid}-${job.name}`;
  const scratch = await makeScratch(tag, { forSockets: usesSandbox(job) });
  try {
    const values = { job: job.name, ...itemValues(job.items?.[0]) };
    const folders = await makeFolders(project, job, values, scratch);
    return {
      missing,
      ...(await checkAgent({ project, job, values, folders, tag, signal: new AbortController().signal })),
    };
  } catch (error) {
    return { missing, refusal: { reason: "prepare", message: messageOf(error) } };
  } finally {
    await removeFolder(scratch);
  }
}

function missingPrograms({ root }: Project, job: Job): string[] {
  const programs = new Set(stepsOf(job).map(({ run: [program = ""] }) => program));
  return [...programs].flatMap((program) => {
    if (program === "runleash" || placeholdersIn(program).length > 0) return [];
    if (!program.includes("/"))
      return findOnPath(program, process.env.PATH)
        ? []
        : `A step runs ${program}, which is not on this shell's PATH.`;
    if (!existsSync(resolve(root, program))) return `A step runs ${program}, which does not exist.`;
    return isExecutable(resolve(root, program))
      ? []
      : `A step runs ${program}, which is not executable. Run chmod +x on it.`;
  });
}

function missingItemValues(job: Job): string[] {
  return (job.items ?? []).flatMap((item) => {
    try {
      checkDestinations(job, { job: job.name, run: "RUN", date: "DATE", ...itemValues(item) });
      return [];
    } catch (error) {
      return messageOf(error);
    }
  });
}

function missingFolders({ root }: Project, { on: { watch } }: Job): string[] {
  const watched = watch ? selectFiles(root, { ...watch, forbidden: [] }).named : [];
  return watched
    .filter((folder) => !existsSync(folder))
    .map((folder) => `It watches ${folder}, which does not exist. Paths start from the project folder.`);
}
