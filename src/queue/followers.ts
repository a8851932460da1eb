import { extname } from "node:path";
import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import type { Db } from "../store/db.ts";
import { addEvents } from "../store/events.ts";
import { readFile } from "../store/files.ts";
import type { Run } from "../store/runs.ts";

export function followersOf({ jobs }: Project, name: string): Job[] {
  return [...jobs.values()].filter((job) => job.on.after.includes(name));
}

/** Queues the jobs that run `after` this one, with its result as their input. */
export async function startFollowers(db: Db, project: Project, run: Run): Promise<void> {
  const followers = followersOf(project, run.job);
  if (followers.length === 0) return;
  const result = await readFile(db, run.id, "result");
  await addEvents(
    db,
    followers.map((job) => ({
      job,
      trigger: "after",
      summary: `after ${run.job}, run ${run.id}`,
      date: run.date,
      depth: run.depth + 1,
      node: job.workdir ? run.node : "",
      // One client's result must never reach another client's run.
      items: job.items && run.item ? [run.item] : undefined,
      inputs: result ? [{ name: `input${extname(result.name)}`, content: result.content }] : [],
    })),
  );
}
