import * as z from "zod";
import { period, section, text, withShortForm } from "./fields.ts";

export const cronSchema = withShortForm(
  section({ schedule: text, timezone: text.optional(), catch_up: period.prefault("7d") }),
  "schedule",
  z.string(),
);

export type CronTrigger = z.output<typeof cronSchema>;
