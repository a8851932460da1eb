import { schedule } from "node-cron";
import { timetableOf } from "../../config/cron-expression.ts";
import { messageOf } from "../../errors.ts";
import { startLoop } from "../../loop.ts";
import type { Runtime, Service } from "../../runtime.ts";
import { readPositions, writePosition } from "../../store/cron-positions.ts";
import { transact } from "../../store/db.ts";
import { SECOND } from "../../time.ts";
import { fireSlots, reportLosses } from "./fire.ts";
import { meaningOf, type Scheduled, scheduledJobs, takeUpSchedules } from "./positions.ts";
import { nextSlot } from "./slots.ts";

/** Timers stand still while the machine sleeps and ignore a clock that is set, so look at the clock this often too. */
const GLANCE_EVERY = 5 * SECOND;

/** `lastTick` is when the scheduler last found nothing left to do: a few seconds ago, if it is well. */
export async function startScheduler(runtime: Runtime): Promise<Service & { lastTick(): number }> {
  const jobs = scheduledJobs(runtime.project);
  let lastTick = Date.now();
  await takeUpSchedules(runtime, lastTick);
  let nextDue = await fireDueJobs(runtime, jobs, lastTick);

  const loop = startLoop("scheduler", GLANCE_EVERY, runtime.log, async () => {
    const now = Date.now();
    const clockWentBack = now < lastTick;
    try {
      if (clockWentBack) await takeUpSchedules(runtime, now);
      if (clockWentBack || now >= nextDue) nextDue = await fireDueJobs(runtime, jobs, now);
    } catch (error) {
      runtime.nudges.emit("unstorable", {
        kind: "problem",
        subject: "scheduler",
        cause: "store",
        title: "Scheduled runs cannot be stored",
        detail: `${messageOf(error)}. They are caught up on once the store works again.`,
      });
      throw error;
    }
    lastTick = now;
  });

  const seconds = new Set(jobs.flatMap(({ cron }) => timetableOf(cron.schedule).seconds));
  const ticker =
    seconds.size > 0 ? schedule(`${[...seconds]} * * * * *`, loop.wake, { timezone: "UTC" }) : undefined;
  ticker?.on("execution:missed", loop.wake);
  return {
    lastTick: () => lastTick,
    async stop() {
      await ticker?.destroy();
      await loop.stop();
    },
  };
}

/** Returns when the next slot comes. The stored positions decide what is due, so two daemons fire a slot once. */
async function fireDueJobs({ db, nudges }: Runtime, jobs: Scheduled[], now: number): Promise<number> {
  const { fired, upcoming } = await transact(db, async (db) => {
    const positions = await readPositions(db);
    const fired = [];
    const upcoming = [];
    for (const scheduled of jobs) {
      const { job, cron } = scheduled;
      let slot = nextSlot(cron, positions.get(job.name)?.through ?? now);
      if (slot <= now) {
        const result = await fireSlots(db, scheduled, slot, now);
        await writePosition(db, { job: job.name, schedule: meaningOf(cron), through: result.through });
        fired.push(result);
        slot = nextSlot(cron, result.through);
      }
      upcoming.push(slot);
    }
    const losses = fired.flatMap(({ loss }) => loss ?? []);
    if (losses.length > 0) await reportLosses(db, losses);
    return { fired, upcoming };
  });
  if (fired.length > 0) nudges.emit("queued");
  if (fired.some(({ loss }) => loss)) nudges.emit("signalled");
  return Math.min(...upcoming);
}
