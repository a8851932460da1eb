import type { Project } from "../config/project.ts";
import type { Db } from "../store/db.ts";
import { laneHeads } from "../store/lanes.ts";
import { reportStandingProblems } from "../store/standing-problems.ts";
import { formatDuration, HOUR } from "../time.ts";

/** Tells of jobs whose runs wait for a worker far longer than a run takes. Held runs have their own alerts. */
export async function reportStuckRuns(db: Db, project: Project, now = Date.now()): Promise<void> {
  const problems = (await laneHeads(db, null)).flatMap(({ job, status, created_at, not_before }) => {
    const waited = now - Math.max(created_at, not_before);
    const patience = Math.max(HOUR, 2 * (project.jobs.get(job)?.limits.time ?? 0));
    if (status !== "queued" || waited < patience) return [];
    return {
      subject: `stuck:${job}`,
      cause: "queued",
      job,
      title: `${job} is overdue: a run has been queued for ${formatDuration(waited)}`,
      detail:
        "Runs are queued faster than they end. Raise concurrency, narrow the trigger, or cancel the backlog.",
      command: "runleash status",
    };
  });
  await reportStandingProblems(db, "stuck", problems);
}
