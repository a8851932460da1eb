import type { Job } from "../config/job.ts";
import type { Values } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import type { Db } from "../store/db.ts";
import { type Run, type RunChanges, updateRun } from "../store/runs.ts";

/** What an attempt's stages share. It is also what a step needs to run. */
export interface RunContext {
  readonly db: Db;
  /** As they were when the attempt began: a reload does not change a running job. */
  readonly project: Project;
  readonly job: Job;
  run: Run;
  readonly values: Values & Record<"workdir" | "input" | "prepared" | "previous" | "result" | "out", string>;
  readonly folders: Record<"workdir" | "inputs" | "private" | "out", string>;
  readonly tag: string;
  readonly signal: AbortSignal;
}

export async function save(context: RunContext, changes: RunChanges, db = context.db): Promise<void> {
  context.run = stillOurs(await updateRun(db, context.run, changes));
}

export function stillOurs(run: Run | undefined): Run {
  if (!run) throw new Error("another process has taken the run over");
  return run;
}
