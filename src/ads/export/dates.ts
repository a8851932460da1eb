import { calendarDay, type Day, type Period } from "../calendar.ts";
import { fold, type Readings } from "./spelling.ts";

const MONTHS = [
  "january janvier",
  "february fevrier",
  "march mars",
  "april avril",
  "may mai",
  "june juin",
  "july juillet",
  "august aout",
  "september septembre",
  "october octobre",
  "november novembre",
  "december decembre",
].map((names) => names.split(" "));

const WEEKDAY =
  /^(?:mon|tue|wed|thu|fri|sat|sun|lun|mar(?:di|\.(?= \d+ [a-z]))|mer|jeu|ven|sam|dim)[a-z]*\.?,? /;
const MIDNIGHT = /[t ](?:0?0:00(?::00(?:\.0+)?)?(?:z| ?[+-]\d\d:?\d\d)?|12:00(?::00)? ?am)$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST =
  /^(\d\d?|[a-z]+)(?:er|st|nd|rd|th)?[-/., ]+(\d\d?|[a-z]+)(?:st|nd|rd|th)?[-/., ]+(\d{4}|\d\d)$/;
const DATE_IN_TEXT =
  /(?<!\d)(?:\d{4}-\d\d-\d\d|(?:\d\d?(?:er)?[-/. ]+(?:\d\d?|[a-z]{3,9})|[a-z]{3,9}[-. ]+\d\d?)[-/., ]+\d{4})(?!\d)/g;

/** The cell read day first and month first. */
export function dayReadings(cell: string): Readings<Day> {
  const text = fold(cell).replace(WEEKDAY, "").replace(MIDNIGHT, "");
  const [year, month, date] = YEAR_FIRST.exec(text)?.slice(1).filter(Boolean).map(Number) ?? [];
  if (year && month && date) {
    const day = calendarDay(year, month, date);
    return [day, day];
  }
  const [, first = "", second = "", last = ""] = YEAR_LAST.exec(text) ?? [];
  const read = (day: string, month: string) =>
    calendarDay(Number(last.padStart(4, "20")), monthOf(month), Number(day));
  const [dayFirst, monthFirst] = [read(first, second), read(second, first)];
  // A month in letters says nothing about how the file orders its numbers.
  if (/[a-z]/.test(first + second)) return [dayFirst ?? monthFirst, dayFirst ?? monthFirst];
  return [dayFirst, monthFirst];
}

/** The period that a title or a file name states, if it has just one reading. */
export function periodIn(text: string): Period | undefined {
  const dates = fold(text.slice(0, 500)).match(DATE_IN_TEXT)?.map(dayReadings) ?? [];
  const [start, end, ...others] = dates.filter((readings) => readings.some(Boolean));
  if (!start || !end || others.length > 0) return undefined;
  const [period, other = period] = ([0, 1] as const).flatMap((order) => {
    const [from, to] = [start[order], end[order]];
    return from && to && from <= to ? [{ from, to }] : [];
  });
  return period?.from === other?.from && period?.to === other?.to ? period : undefined;
}

function monthOf(word: string): number {
  if (/^\d/.test(word)) return Number(word);
  const fits = (names: string[]) => names.some((name) => name.startsWith(word));
  return MONTHS.filter(fits).length === 1 ? MONTHS.findIndex(fits) + 1 : Number.NaN;
}
