import { CronExpressionParser } from "cron-parser";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { cronSchema } from "../../../src/config/cron-schema.ts";
import { DAY, HOUR, MINUTE } from "../../../src/time.ts";
import { latestSlot, nextSlot, nextSlots } from "../../../src/triggers/cron/slots.ts";

const cron = (schedule, timezone = "UTC") => cronSchema.parse({ schedule, timezone });
const instant = (text) => Date.parse(`${text.replace(" ", "T")}Z`);
const minute = (at) => new Date(at).toISOString().slice(5, 16).replace("T", " ");

const PARIS = "Europe/Paris";
const NEW_YORK = "America/New_York";
const LORD_HOWE = "Australia/Lord_Howe";
const SANTIAGO = "America/Santiago";

// All times are UTC, in 2027.
test.each([
  ["spring gap", NEW_YORK, "30 2 * * *", "03-13 12:00", "03-14 07:00, 03-15 06:30, 03-16 06:30"],
  ["repeated hour", NEW_YORK, "30 1 * * *", "11-06 12:00", "11-07 05:30, 11-08 06:30"],
  ["from inside the second pass", NEW_YORK, "30 1 * * *", "11-07 06:10", "11-08 06:30"],
  ["no pause", NEW_YORK, "*/30 * * * *", "11-07 04:45", "11-07 05:00, 11-07 05:30, 11-07 06:00, 11-07 06:30"],
  ["no extra slot", NEW_YORK, "30 * * * *", "03-14 06:00", "03-14 06:30, 03-14 07:30"],
  [
    "several in the gap",
    PARIS,
    "*/20 2,3 * * *",
    "03-27 12:00",
    "03-28 01:00, 03-28 01:20, 03-28 01:40, 03-29 00:00",
  ],
  ["spring gap", PARIS, "30 2 * * 0", "03-22 00:00", "03-28 01:00, 04-04 00:30"],
  ["repeated hour", PARIS, "30 2 * * *", "10-30 12:00", "10-31 00:30, 11-01 01:30"],
  ["two changes on", PARIS, "30 2 31 10 *", "01-01 00:00", "10-31 00:30"],
  ["half-hour gap", LORD_HOWE, "15 2 * * *", "10-02 00:00", "10-02 15:30, 10-03 15:15"],
  ["repeated half hour", LORD_HOWE, "45 1 * * *", "04-03 00:00", "04-03 14:45, 04-04 15:15"],
  ["no pause", LORD_HOWE, "*/15 * * * *", "04-03 14:40", "04-03 14:45, 04-03 15:00, 04-03 15:15"],
  ["no midnight", SANTIAGO, "@daily", "09-04 12:00", "09-05 04:00, 09-06 03:00"],
  ["repeated last hour", SANTIAGO, "30 23 * * *", "04-03 12:00", "04-04 02:30, 04-05 03:30"],
  ["one midnight", SANTIAGO, "@daily", "04-03 12:00", "04-04 04:00, 04-05 04:00"],
  ["either day", "UTC", "0 9 1 * 1", "03-28 00:00", "03-29 09:00, 04-01 09:00, 04-05 09:00"],
  ["both days, after a star", "UTC", "0 9 */2 * 1", "01-01 00:00", "01-11 09:00, 01-25 09:00"],
  [
    "tabs and names",
    "UTC",
    " 0\t7  * Jan-MARCH\tSAT-sun ",
    "01-01 00:00",
    "01-02 07:00, 01-03 07:00, 01-09 07:00",
  ],
  ["a start with a step", "UTC", "5/15 * * * *", "01-01 00:40", "01-01 00:50, 01-01 01:05"],
  ["round midnight", "UTC", "0 23-1 * * *", "01-01 12:00", "01-01 23:00, 01-02 00:00, 01-02 01:00"],
  ["the last day", "UTC", "0 0 L * *", "01-01 00:00", "01-31 00:00, 02-28 00:00"],
  ["the first Monday", "UTC", "0 0 * * mon#1", "01-01 00:00", "01-04 00:00, 02-01 00:00"],
  ["the last Friday", "UTC", "0 0 * * 5L", "01-01 00:00", "01-29 00:00, 02-26 00:00"],
  ["a leap day", "UTC", "0 0 29 2 *", "01-01 00:00", "02-29 00:00"],
])("%s in %s: %s", (_, zone, schedule, after, expected) => {
  const slots = nextSlots(cron(schedule, zone), instant(`2027-${after}`), expected.split(",").length);
  expect(slots.map(minute).join(", ")).toBe(expected);
});

test("without a zone, the machine's counts", () => {
  vi.stubEnv("TZ", NEW_YORK);
  const slot = nextSlot(cronSchema.parse("30 2 * * *"), instant("2027-03-13 12:00"));
  vi.unstubAllEnvs();
  expect(minute(slot)).toBe("03-14 07:00");
});

function field(least, most, { starStep = true } = {}) {
  const value = fc.integer({ min: least, max: most });
  const range = fc.tuple(value, value).map(([a, b]) => `${Math.min(a, b)}-${Math.max(a, b)}`);
  const stepped = (start) => fc.tuple(start, fc.integer({ min: 2, max: 6 })).map((pair) => pair.join("/"));
  const list = fc.uniqueArray(value, { minLength: 1, maxLength: 4 }).map(String);
  const forms = [fc.constant("*"), list, range, stepped(range), stepped(value)];
  return fc.oneof(...forms, ...(starStep ? [stepped(fc.constant("*"))] : []));
}

// cron-parser departs from crontab on `*/2` beside another day field, so the day fields do without it.
const expression = fc
  .tuple(
    field(0, 59),
    field(0, 59),
    field(0, 23),
    field(1, 28, { starStep: false }),
    field(1, 12),
    field(1, 6, { starStep: false }),
  )
  .chain((fields) => fc.constantFrom(fields.join(" "), fields.slice(1).join(" ")));
const start = fc.integer({ min: instant("2024-01-01 00:00"), max: instant("2034-01-01 00:00") });

test("agrees with cron-parser wherever the clocks do not change", () => {
  const zone = fc.constantFrom("UTC", "Asia/Kathmandu", "Pacific/Kiritimati", "Pacific/Honolulu");
  const agrees = fc.property(expression, zone, start, (schedule, tz, after) => {
    const theirs = CronExpressionParser.parse(schedule, { tz, currentDate: after }).take(3);
    expect(nextSlots(cron(schedule, tz), after, 3)).toEqual(theirs.map((date) => date.getTime()));
  });
  fc.assert(agrees, { seed: 4, numRuns: 300 });
});

test.each([PARIS, NEW_YORK, LORD_HOWE, SANTIAGO])(
  "any daily time runs once on each day of a year in %s",
  (zone) => {
    const dates = new Intl.DateTimeFormat("sv-SE", { timeZone: zone });
    for (const time of ["0 0", "30 0", "0 1", "45 1", "0 2", "15 2", "0 3", "30 23"]) {
      const slots = nextSlots(cron(`${time} * * *`, zone), instant("2027-01-01 00:00"), 365);
      const days = slots.map((slot) => Date.parse(dates.format(slot)) / DAY);
      expect(days).toEqual(days.map((_, index) => days[0] + index));
    }
  },
);

test("the next and the latest slot do not depend on where one starts near a change of the clocks", () => {
  const change = fc.constantFrom(
    [PARIS, "03-28 01:00"],
    [PARIS, "10-31 01:00"],
    [LORD_HOWE, "04-03 15:00"],
    [LORD_HOWE, "10-02 15:30"],
    [SANTIAGO, "04-04 03:00"],
    [SANTIAGO, "09-05 04:00"],
  );
  const shift = fc.integer({ min: -120, max: 120 });
  const holds = fc.property(
    field(0, 59),
    field(0, 23),
    change,
    shift,
    (minutes, hours, [zone, at], shift) => {
      const trigger = cron(`${minutes} ${hours} * * *`, zone);
      const now = instant(`2027-${at}`) + shift * MINUTE;
      const slots = [nextSlot(trigger, now - 3 * HOUR)];
      while (slots.at(-1) <= now) slots.push(nextSlot(trigger, slots.at(-1)));
      expect(nextSlot(trigger, now)).toBe(slots.at(-1));
      if (slots.length > 1) expect(latestSlot(trigger, slots[0], now)).toBe(slots.at(-2));
    },
  );
  fc.assert(holds, { seed: 4, numRuns: 200 });
});

test("any text is either refused or a schedule whose slots come, in order", () => {
  const piece = fc.constantFrom(
    ..."* * * * 0 1 2 5 7 29 30 31 60 99999999999 - / , ? # L W l- mon feb x @ é".split(" "),
  );
  const junk = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));
  const fields = fc.array(fc.oneof(junk, { arbitrary: fc.constantFrom("*", "2"), weight: 3 }), {
    minLength: 5,
    maxLength: 6,
  });
  let accepted = 0;
  const holds = fc.property(
    fc.oneof(
      fields.map((all) => all.join(" ")),
      fc.string(),
    ),
    start,
    (schedule, after) => {
      const { data } = cronSchema.safeParse({ schedule, timezone: PARIS });
      if (!data) return;
      accepted++;
      const [first, second] = nextSlots(data, after, 2);
      expect(after < first && first < second).toBe(true);
    },
  );
  fc.assert(holds, { seed: 4, numRuns: 2000 });
  expect(accepted).toBeGreaterThan(100);
});
