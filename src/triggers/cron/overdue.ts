import { startLoop } from "../../loop.ts";
import type { Runtime, Service } from "../../runtime.ts";
import { readPositions } from "../../store/cron-positions.ts";
import type { SignalDetails } from "../../store/signals.ts";
import { MINUTE, utcTime } from "../../time.ts";
import { problemReporter } from "../problem-reporter.ts";
import { scheduledJobs } from "./positions.ts";
import { nextSlot } from "./slots.ts";

const CHECK_EVERY = 2 * MINUTE;

/** Watches the scheduler from outside: it shares nothing with it but the store. */
export function startOverdueCheck(runtime: Runtime): Service {
  const report = problemReporter(runtime, "overdue");
  let lastCheck = 0;
  return startLoop("overdue check", CHECK_EVERY, runtime.log, async () => {
    const now = Date.now();
    const positions = await readPositions(runtime.db);
    const problems = scheduledJobs(runtime.project).flatMap(({ job, cron }) => {
      const slot = nextSlot(cron, positions.get(job.name)?.through ?? now);
      // Only a slot that the last check also found due: after a start or a sleep, the scheduler gets its turn first.
      return slot <= Math.min(lastCheck, now) ? overdue(job.name, slot) : [];
    });
    await report(problems);
    lastCheck = now;
  });
}

function overdue(job: string, slot: number): SignalDetails {
  return {
    subject: `overdue:${job}`,
    cause: "not scheduled",
    title: `${job} is overdue`,
    detail: `It was due at ${utcTime(slot)}, and the scheduler has neither queued nor skipped it. Read the daemon's log, then restart it.`,
    job,
    command: "runleash status",
  };
}
