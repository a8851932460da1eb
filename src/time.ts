export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The calendar date at an instant, as YYYY-MM-DD; in the machine's zone unless one is given. */
export function dateIn(at: number, timeZone?: string): string {
  if (timeZone) return new Date(at).toLocaleDateString("sv-SE", { timeZone });
  return utcDate(at - new Date(at).getTimezoneOffset() * MINUTE);
}

export function utcDate(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}

/** "2027-01-04 07:00 UTC" */
export function utcTime(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)}ms`;
  if (ms < 2 * MINUTE) return `${Math.round(ms / SECOND)}s`;
  if (ms < 2 * HOUR) return `${Math.round(ms / MINUTE)}m`;
  return ms < 2 * DAY ? `${Math.round(ms / HOUR)}h` : `${Math.round(ms / DAY)}d`;
}

/** The wait before try number `failures + 1`: doubling from `first`, never past `longest`. */
export function backoff(failures: number, first: number, longest: number): number {
  return Math.min(first * 2 ** Math.max(failures - 1, 0), longest);
}
