import { DAY, utcDate } from "../time.ts";

/** A day is its ISO spelling, which sorts and compares as it should. */
export type Day = string;

/** Both ends are included. */
export interface Period {
  from: Day;
  to: Day;
}

/** The week reported on and the week before it. */
export interface Fortnight {
  previous: Period;
  current: Period;
  /** All fourteen days. Daily figures are kept in arrays of the same order. */
  days: Day[];
}

export const WEEK = 7;

export function addDays(day: Day, count: number): Day {
  return utcDate(Date.parse(day) + count * DAY);
}

/** Undefined for a day that no calendar has, such as 31 February. */
export function calendarDay(year: number, month: number, day: number): Day | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists =
    date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? utcDate(date.getTime()) : undefined;
}

export function includes(period: Period, day: Day): boolean {
  return period.from <= day && day <= period.to;
}

/** The last two full Monday-to-Sunday weeks before `day`. */
export function fortnightBefore(day: Day): Fortnight {
  const sinceMonday = (new Date(day).getUTCDay() + 6) % WEEK;
  const first = addDays(day, -sinceMonday - 2 * WEEK);
  const weekFrom = (from: Day) => ({ from, to: addDays(from, WEEK - 1) });
  return {
    previous: weekFrom(first),
    current: weekFrom(addDays(first, WEEK)),
    days: Array.from({ length: 2 * WEEK }, (_, index) => addDays(first, index)),
  };
}
