import { timetableOf } from "../../config/cron-expression.ts";
import type { CronTrigger } from "../../config/cron-schema.ts";
import type { Job } from "../../config/job.ts";
import type { Project } from "../../config/project.ts";
import type { Runtime } from "../../runtime.ts";
import { forgetPositions, readPositions, writePosition } from "../../store/cron-positions.ts";
import { transact } from "../../store/db.ts";
import { otherNodes } from "../../store/nodes.ts";
import { DAY, utcTime } from "../../time.ts";

export interface Scheduled {
  job: Job;
  cron: CronTrigger;
}

export function scheduledJobs({ jobs }: Project): Scheduled[] {
  return [...jobs.values()].flatMap((job) => (job.on.cron ? [{ job, cron: job.on.cron }] : []));
}

export function meaningOf({ schedule, timezone = "" }: CronTrigger): string {
  return `${timetableOf(schedule).meaning} ${timezone.toLowerCase()}`;
}

/** Gives each scheduled job a position. A new or edited schedule starts now, with nothing to catch up on. */
export function takeUpSchedules({ db, log, project }: Runtime, now: number): Promise<void> {
  return transact(db, async (db) => {
    const positions = await readPositions(db);
    for (const { job, cron } of scheduledJobs(project)) {
      const schedule = meaningOf(cron);
      const { through = now, schedule: old } = positions.get(job.name) ?? {};
      // A clock that was once years ahead must not silence the job for years.
      const wasClockWrong = through > now + DAY;
      if (wasClockWrong) log.warn(`${job.name}: the clock went back from ${utcTime(through)}; starting anew`);
      if (wasClockWrong || old !== schedule) {
        await writePosition(db, {
          job: job.name,
          schedule,
          through: wasClockWrong ? now : Math.max(through, now),
        });
      }
    }
    // A job whose file has an error keeps its place, and catches up once it is mended.
    const others = await otherNodes(db, project);
    const differsElsewhere = (name: string) =>
      others.some(({ jobs }) => jobs[name] && jobs[name] !== project.jobs.get(name)?.fingerprint);
    const isGone = (name: string) =>
      !project.jobs.get(name)?.on.cron && !project.broken.has(name) && !differsElsewhere(name);
    await forgetPositions(db, [...positions.keys()].filter(isGone));
  });
}
