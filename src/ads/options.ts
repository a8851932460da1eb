import { InvalidArgumentError } from "commander";
import { calendarDay } from "./calendar.ts";

export type Language = "en" | "fr";

function parser<Value>(wanted: string, parse: (text: string) => Value | undefined) {
  return (text: string): Value | "" => {
    // A job passes an empty argument for a value that a client does not have.
    if (text.trim() === "") return "";
    const value = parse(text.trim());
    if (value === undefined) throw new InvalidArgumentError(`It must be ${wanted}.`);
    return value;
  };
}

/** Drops the options that were given empty. */
export function given<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== "")) as Options;
}

export const day = parser("a date such as 2027-01-04", (text) => {
  const [, year, month, date] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? [];
  return calendarDay(Number(year), Number(month), Number(date));
});

export const currency = parser("a code such as EUR", (text) => /^[A-Z]{3}$/.exec(text.toUpperCase())?.[0]);

export const accounts = parser("account ids such as act_123, separated by commas", (text) => {
  const ids = text.split(/[\s,]+/).map((id) => id.replace(/^act_/i, ""));
  return ids.every((id) => /^\d+$/.test(id)) ? [...new Set(ids)] : undefined;
});

export const apiUrl = parser("an https address, since the token is sent there", (text) =>
  /^(?:https:\/\/|http:\/\/(?:127\.0\.0\.1|localhost)(?::\d+)?(?:\/|$))/.test(text) && URL.canParse(text)
    ? text.replace(/\/$/, "")
    : undefined,
);

export const language = parser("en or fr", (text): Language | undefined => {
  if (/^(?:en(?:[-_]\w\w)?|english|anglais)$/i.test(text)) return "en";
  return /^(?:fr(?:[-_]\w\w)?|french|fran[cç]ais)$/i.test(text) ? "fr" : undefined;
});

export const color = parser('a colour such as "#1f5f8b"', (text) => {
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(text)?.[1];
  return digits && `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
});
