import { utimesSync } from "node:fs";
import { join } from "node:path";
import { fortnightBefore } from "../../src/ads/calendar.ts";
import { readExports } from "../../src/ads/export/files.ts";
import { factsOf } from "../../src/ads/facts.ts";
import { scratchFolder } from "../support/project.ts";
import { DAYS, WEEK_OF } from "./generate.js";

export const MONDAY = new Date("2027-01-04T12:00:00Z");
export const FORTNIGHT = fortnightBefore(WEEK_OF);
export const META = "Day,Campaign name,Amount spent (EUR),Impressions,Link clicks,Purchases";
export const GOOGLE = "Day,Campaign,Currency code,Cost,Impr.,Clicks,Conversions";

/** The facts of a folder that holds these exports, saved in this order. */
export async function factsFrom(
  files,
  { now = MONDAY, savedAt = MONDAY, currency = undefined, ...settings } = {},
) {
  const folder = scratchFolder(files);
  for (const [index, name] of Object.keys(files).entries()) {
    utimesSync(join(folder, name), savedAt, new Date(savedAt.getTime() + index * 1000));
  }
  const sources = await readExports([folder], { fortnight: FORTNIGHT, timezone: "UTC", ...settings });
  return factsOf(sources, FORTNIGHT, currency, now);
}

/** An export with the same rows, given without their date, on each day. */
export function daily(header, rows, days = DAYS) {
  return `${[header, ...days.flatMap((day) => [rows].flat().map((row) => `${day},${row}`))].join("\n")}\n`;
}
