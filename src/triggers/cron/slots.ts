import { type Timetable, timetableOf } from "../../config/cron-expression.ts";
import type { CronTrigger } from "../../config/cron-schema.ts";
import { offsetAt } from "../../config/time-zone.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../time.ts";

// A "wall" time is what a zone's clocks show, written as if it were UTC: an instant plus the zone's offset.

export function nextSlots(cron: CronTrigger, after: number, count: number): number[] {
  const slots: number[] = [];
  while (slots.length < count) slots.push(nextSlot(cron, slots.at(-1) ?? after));
  return slots;
}

/**
 * A time that the clocks skip comes as they jump, and one that they show twice comes the first time.
 * A schedule for every hour has no time of day to keep, so it just follows the clocks.
 */
export function nextSlot({ schedule, timezone }: CronTrigger, after: number): number {
  const timetable = timetableOf(schedule);
  const keepsTimeOfDay = timetable.hours.length < 24;
  let offset = offsetAt(after, timezone);
  let from = Math.floor(after) + 1;
  for (;;) {
    const wall = firstWallTime(timetable, from + offset);
    const slot = wall - offset;
    const jump = firstJump(timezone, offset, from, slot);
    if (jump !== undefined) {
      offset = offsetAt(jump, timezone);
      if (keepsTimeOfDay && wall < jump + offset) return jump;
      from = jump;
    } else if (keepsTimeOfDay && wasShownBefore(timezone, wall, slot)) from = slot + 1;
    else return slot;
  }
}

/** The last slot up to `now`, given one that is no later. It does not walk through those between. */
export function latestSlot(cron: CronTrigger, known: number, now: number): number {
  const isAhead = (at: number) => nextSlot(cron, at) > now;
  return isAhead(known) ? known : firstWhere(known, now, isAhead);
}

function firstWallTime(timetable: Timetable, from: number): number {
  for (let date = from - (from % DAY); ; date += DAY) {
    const time = timetable.runsOn(date) ? firstTimeOfDay(timetable, from - date) : undefined;
    if (time !== undefined) return date + time;
  }
}

function firstTimeOfDay({ hours, minutes, seconds }: Timetable, from: number): number | undefined {
  for (const hour of hours) {
    for (const minute of minutes) {
      const start = hour * HOUR + minute * MINUTE;
      const second = start + MINUTE > from ? seconds.find((one) => start + one * SECOND >= from) : undefined;
      if (second !== undefined) return start + second * SECOND;
    }
  }
  return undefined;
}

/** The first instant from `from` to `to` at which the zone has left `offset`. No zone jumps twice a week. */
function firstJump(zone: string | undefined, offset: number, from: number, to: number): number | undefined {
  const hasJumped = (at: number) => offsetAt(at, zone) !== offset;
  for (let start = from - 1; start < to; start += 7 * DAY) {
    const end = Math.min(start + 7 * DAY, to);
    if (hasJumped(end)) return firstWhere(start, end, hasJumped);
  }
  return undefined;
}

function wasShownBefore(zone: string | undefined, wall: number, at: number): boolean {
  const oldOffset = offsetAt(at - DAY, zone);
  return wall - oldOffset < at && offsetAt(wall - oldOffset, zone) === oldOffset;
}

/** Bisects between an instant at which `holds` is false and a later one at which it is true. */
function firstWhere(before: number, after: number, holds: (at: number) => boolean): number {
  if (after - before <= 1) return after;
  const middle = Math.floor((before + after) / 2);
  return holds(middle) ? firstWhere(before, middle, holds) : firstWhere(middle, after, holds);
}
