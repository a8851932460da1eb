import { createTask, validateDetailed } from "node-cron";
import { UsageError } from "../errors.ts";
import { DAY } from "../time.ts";
import { suggest } from "./suggest.ts";

/** The times on a wall clock that an expression names. It knows nothing of zones. */
export interface Timetable {
  /** Each list is in rising order. */
  seconds: number[];
  minutes: number[];
  hours: number[];
  /** Takes the date as its midnight in UTC. */
  runsOn(date: number): boolean;
  /** The same for two spellings of one schedule. */
  meaning: string;
}

const FIELDS = [
  { key: "second", label: "second", last: 59, size: 60, range: "0-59" },
  { key: "minute", label: "minute", last: 59, size: 60, range: "0-59" },
  { key: "hour", label: "hour", last: 23, size: 24, range: "0-23" },
  { key: "dayOfMonth", label: "day of the month", last: 31, size: 31, range: "1-31 or L" },
  { key: "month", label: "month", last: 12, size: 12, range: "1-12 or jan-dec" },
  { key: "dayOfWeek", label: "day of the week", last: 7, size: 7, range: "0-7 or sun-sat" },
] as const;

type Field = (typeof FIELDS)[number];

const NICKNAMES: Record<string, string> = {
  "@hourly": "0 * * * *",
  "@daily": "0 0 * * *",
  "@midnight": "0 0 * * *",
  "@weekly": "0 0 * * 0",
  "@monthly": "0 0 1 * *",
  "@yearly": "0 0 1 1 *",
  "@annually": "0 0 1 1 *",
};

const RANGE = /^(\*|\d+|[a-z]+)(?:-(\d+|[a-z]+))?(?:\/(\d+))?$/;
const SPECIAL_DAY = /^(\?|l-\d+|\d+[lw]|(\d|[a-z]+)#\d)$/;

/** After this many days, dates fall on the same weekdays again. */
const CALENDAR_CYCLE = 28 * 365.25;

const timetables = new Map<string, Timetable>();

/** Reads an expression as crontab does, or throws a UsageError that says what is wrong with it. */
export function timetableOf(expression: string): Timetable {
  const timetable = timetables.get(expression) ?? parse(expression);
  timetables.set(expression, timetable);
  return timetable;
}

function parse(expression: string): Timetable {
  const written = splitFields(expression);
  const parts = FIELDS.map((field, index) => forNodeCron(written[index] ?? "", field));
  const { fields, errors } = validateDetailed(parts.join(" "));
  const neverComes = () => new UsageError(`"${expression}" names a date that never comes`);
  if (!fields) {
    if (errors[0]?.message.includes("impossible")) throw neverComes();
    const index = FIELDS.findIndex(({ key }) => key === errors[0]?.field);
    throw notValid(written[index] ?? expression, FIELDS[index] ?? FIELDS[0]);
  }
  const [, , , monthDay = "*", , weekDay = "*"] = parts;
  // Crontab runs on either kind of day, unless one starts with a star. node-cron always wants both.
  const either = !/^[*?]/.test(monthDay) && !/^[*?]/.test(weekDay);
  const onMonthDay = dayRule(`${monthDay} * *`, fields.dayOfMonth, (date) => date.getUTCDate());
  const onWeekDay = dayRule(`* * ${weekDay}`, fields.dayOfWeek, (date) => date.getUTCDay());
  const onDay = (date: Date) =>
    either ? onMonthDay(date) || onWeekDay(date) : onMonthDay(date) && onWeekDay(date);
  const runsOn = (date: number) =>
    fields.month.includes(new Date(date).getUTCMonth() + 1) && onDay(new Date(date));
  const isPlain = /^[\d,-]+$/.test(monthDay) || monthDay === "*";
  if (!isPlain && !everHolds(runsOn)) throw neverComes();
  return {
    seconds: rising(fields.second),
    minutes: rising(fields.minute),
    hours: rising(fields.hour),
    runsOn,
    meaning: [...FIELDS.map(({ key }) => [...new Set<unknown>(fields[key])].sort()), either].join(" "),
  };
}

/** Always six, the seconds first. */
function splitFields(expression: string): string[] {
  const lowered = expression.trim().toLowerCase();
  const spelledOut = lowered.startsWith("@") ? NICKNAMES[lowered] : lowered;
  if (spelledOut === undefined)
    throw new UsageError(`unknown schedule "${expression}". ${suggest(lowered, Object.keys(NICKNAMES))}`);
  const fields = spelledOut.split(/\s+/);
  if (fields.length === 5) return ["0", ...fields];
  if (fields.length === 6) return fields;
  throw new UsageError(
    `expected five fields (minute, hour, day of the month, month, day of the week) such as "0 7 * * mon", found ${fields.length} in "${expression}"`,
  );
}

/** Spells out `5/15`, and refuses what node-cron would quietly read as something else. */
function forNodeCron(written: string, field: Field): string {
  const terms = written.split(",").map((term) => {
    if (SPECIAL_DAY.test(term)) return term;
    const [, first, last, step] = RANGE.exec(term) ?? [];
    const isOutside = [first, last].some((bound) => Number(bound) > field.last);
    const isBelow = field.range.startsWith("1") && Number(last) === 0;
    if (!first || (first === "*" && last) || isOutside || isBelow) throw notValid(written, field);
    if (Number(step) > field.size) {
      throw new UsageError(
        `"${term}" cannot mean every ${step}: the ${field.label} starts again after ${field.size}. List the times instead.`,
      );
    }
    return step && first !== "*" && !last ? `${first}-${field.last}/${step}` : term;
  });
  return terms.join(",");
}

function notValid(written: string, { label, range }: Field): UsageError {
  return new UsageError(`"${written}" is not a valid ${label}: use ${range}, with * , - and /`);
}

function dayRule(written: string, days: (number | string)[], dayOf: (date: Date) => number) {
  // node-cron's matching loads the time zone data, so it is kept for days such as `L` and `mon#2`.
  if (days.every((day) => typeof day === "number")) return (date: Date) => days.includes(dayOf(date));
  const task = createTask(`0 0 ${written}`, () => {}, { timezone: "UTC" });
  // It only ever matches, so node-cron need not keep it in its list of tasks.
  task.destroy();
  return (date: Date) => task.match(date);
}

function everHolds(runsOn: Timetable["runsOn"]): boolean {
  for (let day = 0; day < CALENDAR_CYCLE; day++) if (runsOn(day * DAY)) return true;
  return false;
}

function rising(values: number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}
