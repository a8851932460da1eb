import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { checkAgent } from "../agent/run-agent.ts";
import type { Job } from "../config/job.ts";
import { secretBearers } from "../config/job-secrets.ts";
import { missingSecrets } from "../config/missing-secrets.ts";
import { itemValues, placeholdersIn } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import { stepsOf, usesSandbox } from "../config/rights.ts";
import { messageOf } from "../errors.ts";
import type { Failure } from "../outcome.ts";
import { makeFolders } from "../run/workspace.ts";
import { makeScratch, removeFolder } from "../scratch.ts";
import type { GuardReport } from "../verdict/evidence.ts";

export interface Readiness {
  /** Unset secrets and absent scripts. They stop this job only. */
  missing: string[];
  guard?: GuardReport | undefined;
  refusal?: Pick<Failure, "reason" | "message"> | undefined;
}

/** Starts the real CLI as a run of this job would, asks it what it loaded, and ends it before any prompt. */
export async function checkReadiness(project: Project, job: Job, serviceOnly: string[]): Promise<Readiness> {
  const missing = [
    ...missingSecrets(project.secrets, secretBearers(job, project.settings), job, serviceOnly),
    ...missingScripts(project, job),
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

/** A program with no slash is looked up on the daemon's PATH, which may not be this shell's. */
function missingScripts({ root }: Project, job: Job): string[] {
  return [...new Set(stepsOf(job).map(({ run: [program = ""] }) => program))]
    .filter((program) => program.includes("/") && placeholdersIn(program).length === 0)
    .filter((program) => !existsSync(resolve(root, program)))
    .map((program) => `A step runs ${program}, which does not exist.`);
}
