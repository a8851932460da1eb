import * as z from "zod";
import { checkedText } from "./checked-text.ts";
import { timetableOf } from "./cron-expression.ts";
import { period, section, withShortForm } from "./fields.ts";
import { checkTimeZone } from "./time-zone.ts";

export const cronSchema = withShortForm(
  section({
    schedule: checkedText(timetableOf).describe('As in a crontab, such as "0 7 * * mon" or "@daily".'),
    timezone: checkedText(checkTimeZone)
      .optional()
      .describe("Such as Europe/Paris; by default the machine's."),
    catch_up: period
      .prefault("7d")
      .describe("How late a missed slot may still run. 0 turns catching up off."),
  }),
  "schedule",
  z.string(),
);

export type CronTrigger = z.output<typeof cronSchema>;
