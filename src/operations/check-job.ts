import { checkAgent } from "../agent/run-agent.ts";
import type { Job } from "../config/job.ts";
import { missingSecrets } from "../config/missing-secrets.ts";
import { itemValues } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import { messageOf } from "../errors.ts";
import type { Failure } from "../outcome.ts";
import { makeFolders } from "../run/workspace.ts";
import { makeScratch, removeFolder } from "../scratch.ts";
import type { GuardReport } from "../verdict/evidence.ts";

export interface Readiness {
  /** Unset secrets. They stop this job only. */
  missing: string[];
  guard?: GuardReport | undefined;
  refusal?: Pick<Failure, "reason" | "message"> | undefined;
}

/** Starts the real CLI as a run of this job would, asks it what it loaded, and ends it before any prompt. */
export async function checkReadiness(project: Project, job: Job): Promise<Readiness> {
  const channels = job.deliver.map((step) => "channel" in step && project.settings.channels[step.channel]);
  const missing = missingSecrets(project.secrets, { ...job, channels }, job);
  if (missingSecrets(project.secrets, job.mcp, job).length > 0) return { missing };
  const tag = `check-${process.pid}-${job.name}`;
  const scratch = await makeScratch(tag);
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
