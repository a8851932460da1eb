import { requireJob } from "../config/project.ts";
import { Refusal } from "../errors.ts";
import { breaker } from "../queue/breaker.ts";
import type { Runtime } from "../runtime.ts";
import { transact } from "../store/db.ts";
import { pauses, readPauses } from "../store/pauses.ts";

/** No more runs start, of one job or of all. Running ones finish, and events are still accepted. */
export async function pause({ db, project, nudges }: Runtime, job?: string): Promise<void> {
  if (job && !project.broken.has(job)) requireJob(project, job);
  await transact(db, async (db) => {
    const before = await readPauses(db);
    await pauses.write(
      db,
      job ? { ...before, jobs: [...new Set([...before.jobs, job])] } : { ...before, all: true },
    );
  });
  nudges.emit("queued");
}

/** Without a job, it also lets a run try the account at once. Returns the jobs that stay paused on their own. */
export async function resume({ db, project, nudges }: Runtime, job?: string): Promise<string[]> {
  const stillPaused = await transact(db, async (db) => {
    const before = await readPauses(db);
    if (job && !before.jobs.includes(job)) requireJob(project, job);
    if (job && before.all) throw new Refusal("All jobs are paused. Lift that first, with `runleash resume`.");
    const jobs = before.jobs.filter((name) => name !== job);
    await pauses.write(db, { all: false, jobs });
    const open = job ? undefined : await breaker.read(db);
    if (open) await breaker.write(db, { ...open, until: Date.now(), resets: false });
    return jobs;
  });
  nudges.emit("queued");
  return stillPaused;
}
