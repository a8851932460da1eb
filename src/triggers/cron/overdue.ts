import { startLoop } from "../../loop.ts";
import type { Runtime, Service } from "../../runtime.ts";
import { readPositions } from "../../store/cron-positions.ts";
import { MINUTE, utcTime } from "../../time.ts";
import { type Problem, type Report, standingProblem } from "../standing-problem.ts";
import { scheduledJobs } from "./positions.ts";
import { nextSlot } from "./slots.ts";

const CHECK_EVERY = 2 * MINUTE;

/** Watches the scheduler from outside: it shares nothing with it but the store. It follows reloads by itself. */
export function startOverdueCheck(runtime: Runtime): Service {
  const reports = new Map<string, Report>();
  let lastCheck: number | undefined;
  return startLoop("overdue check", CHECK_EVERY, runtime.log, async () => {
    const now = Date.now();
    const positions = await readPositions(runtime.db);
    for (const { job, cron } of scheduledJobs(runtime.project)) {
      const report = reports.get(job.name) ?? standingProblem(runtime, `overdue:${job.name}`);
      reports.set(job.name, report);
      const slot = nextSlot(cron, positions.get(job.name)?.through ?? now);
      if (slot > now) await report(undefined);
      // Only a slot that the last check also found due: after a start or a sleep, the scheduler gets its turn first.
      else if (lastCheck !== undefined && slot <= lastCheck) await report(overdue(job.name, slot));
    }
    lastCheck = now;
  });
}

function overdue(job: string, slot: number): Problem {
  return {
    cause: "not scheduled",
    title: `${job} is overdue`,
    detail: `It was due at ${utcTime(slot)}, and the scheduler has neither queued nor skipped it. Read the daemon's log, then restart it.`,
    job,
    command: "runleash status",
  };
}
