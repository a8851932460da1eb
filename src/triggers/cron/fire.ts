import type { Db } from "../../store/db.ts";
import { addEvents, type NewEvent } from "../../store/events.ts";
import { isPaused, readPauses } from "../../store/pauses.ts";
import { addSignal } from "../../store/signals.ts";
import { addSkippedEvent, itemsWaitingOnCron } from "../../store/trigger-runs.ts";
import { dateIn, formatDuration, MINUTE, utcTime } from "../../time.ts";
import type { Scheduled } from "./positions.ts";
import { latestSlot } from "./slots.ts";

/** A slot that is no later than this was not missed: the timer was merely slow. */
const ON_TIME = MINUTE;

export interface Fired {
  /** Every slot up to this one has been dealt with. */
  through: number;
  /** Says which slots will never run, if a person should hear of it. */
  loss: { job: string; message: string } | undefined;
}

/** Deals with a job's slots from `first` up to `now`: the latest may run, and the others are recorded. */
export async function fireSlots(db: Db, scheduled: Scheduled, first: number, now: number): Promise<Fired> {
  const { job, cron } = scheduled;
  const latest = latestSlot(cron, first, now);
  if (isPaused(await readPauses(db), job.name)) {
    const reason = `The job was paused at ${slotsFrom(first, latest)}.`;
    await addSkippedEvent(db, { ...eventFor(scheduled, latest, "slot"), items: [""] }, reason, now);
    return { through: latest, loss: undefined };
  }
  const isTooOld = now - latest > Math.max(cron.catch_up, ON_TIME);
  let message: string | undefined;
  if (isTooOld || first < latest) {
    const last = isTooOld ? latest : latestSlot(cron, first, latest - 1);
    const sequel = isTooOld
      ? `Nothing runs in its place: ${formatDuration(now - latest)} late is more than catch_up allows.`
      : `Only the latest, of ${utcTime(latest)}, is made up for.`;
    message = `Missed ${slotsFrom(first, last)} while the daemon was down or the machine asleep. ${sequel}`;
    await addSkippedEvent(db, { ...eventFor(scheduled, last, "missed slot"), items: [""] }, message, now);
  }
  if (!isTooOld) await queueSlot(db, scheduled, latest, now);
  return { through: latest, loss: message && now - first > ON_TIME ? { job: job.name, message } : undefined };
}

/** One notice for all jobs, since one outage is behind it. */
export async function reportLosses(db: Db, losses: NonNullable<Fired["loss"]>[]): Promise<void> {
  const job = losses.length === 1 ? losses[0]?.job : undefined;
  await addSignal(db, {
    kind: "notice",
    subject: job ? `missed:${job}` : "missed",
    cause: "missed slots",
    title: `${job ?? `${losses.length} jobs`} missed scheduled runs`,
    detail: losses.map(({ job, message }) => `${job}: ${message}`).join("\n"),
    job,
    command: `runleash run ${job ?? "JOB"} --date YYYY-MM-DD`,
  });
}

async function queueSlot(db: Db, scheduled: Scheduled, slot: number, now: number): Promise<void> {
  const { job } = scheduled;
  const event = eventFor(scheduled, slot, now - slot > ON_TIME ? "catch-up for the slot" : "slot");
  const waiting = await itemsWaitingOnCron(db, job.name);
  const items = job.items?.map(({ name }) => name) ?? [""];
  const free = items.filter((item) => !waiting.has(item));
  if (free.length < items.length) {
    // When the whole slot is skipped, one row says so, however many items the job has.
    const skipped = free.length > 0 ? items.filter((item) => waiting.has(item)) : [""];
    const reason = "The run of an earlier slot is still waiting.";
    await addSkippedEvent(db, { ...event, items: skipped }, reason, now);
  }
  if (free.length > 0) await addEvents(db, [{ ...event, items: free }], now);
}

function eventFor({ job, cron }: Scheduled, slot: number, what: string): NewEvent {
  return { job, trigger: "cron", summary: `${what} of ${utcTime(slot)}`, date: dateIn(slot, cron.timezone) };
}

function slotsFrom(first: number, last: number): string {
  return first === last
    ? `the slot of ${utcTime(first)}`
    : `the slots from ${utcTime(first)} to ${utcTime(last)}`;
}
