import { UsageError } from "../errors.ts";
import { HOUR, MINUTE } from "../time.ts";
import { suggest } from "./suggest.ts";

const formats = new Map<string, Intl.DateTimeFormat>();

/** How far a zone's clocks are ahead of UTC at an instant, in ms; in the machine's zone unless one is given. */
export function offsetAt(at: number, timeZone: string | undefined): number {
  if (!timeZone) return -new Date(at).getTimezoneOffset() * MINUTE;
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  formats.set(timeZone, format);
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(format.format(at)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

export function checkTimeZone(timeZone: string): void {
  // Intl takes BST for Bangladesh, and EST for a place that has no summer time.
  if (/^(?!utc|gmt)[a-z]{3}$/i.test(timeZone)) {
    throw new UsageError(`"${timeZone}" can mean several zones. Name a city, such as America/New_York.`);
  }
  try {
    offsetAt(0, timeZone);
  } catch {
    const zones = Intl.supportedValuesOf("timeZone");
    const city = zones.find((zone) => zone.toLowerCase().endsWith(`/${timeZone.toLowerCase()}`));
    const hint = suggest(city ?? timeZone, zones);
    throw new UsageError(
      `unknown time zone "${timeZone}". ${hint.startsWith("Did") ? hint : "Name a city, such as Europe/Paris."}`,
    );
  }
}
