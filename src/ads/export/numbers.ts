import { type Measure, millionths, ONE } from "../figures.ts";
import type { Readings } from "./spelling.ts";

const WITH_POINT = /^(\d{0,15}|[1-9]\d{0,2}(?:[,'’\s]\d{3}){1,4}|[1-9]\d?(?:,\d\d){1,5},\d{3})(?:\.(\d+))?$/;
const WITH_COMMA = /^(\d{0,15}|[1-9]\d{0,2}(?:[.'’\s]\d{3}){1,4})(?:,(\d+))?$/;
const CURRENCY_SIGN = /^(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3})\s?(?=\d)|(?<=\d)\s?(?:\p{Sc}|[A-Z]{3})$/u;

export const isBlank = (cell: string) => cell === "" || /^[-–—‑]{1,2}$/.test(cell);

/** Google hides small counts behind `< 10`. */
export const isWithheld = (cell: string) => /^(?:<\s?\d+|n\/a)$/i.test(cell);

export const isMoney = (measure: Measure) => measure === "spend" || measure === "value";

export const currencySignOf = (cell: string) => CURRENCY_SIGN.exec(cell)?.[0].trim();

/** The cell in millionths, read with a decimal point and with a decimal comma. */
export function numberReadings(cell: string, measure: Measure): Readings<bigint> {
  if (/^\d{1,15}$/.test(cell)) {
    const whole = BigInt(cell) * ONE;
    return [whole, whole];
  }
  const digits = isMoney(measure) ? cell.replace(CURRENCY_SIGN, "") : cell;
  const mustBeWhole = measure === "impressions" || measure === "clicks";
  const read = (pattern: RegExp) => {
    const [match, whole = "", fraction] = pattern.exec(digits) ?? [];
    if (!match) return undefined;
    const amount = millionths(whole.replace(/\D/g, ""), fraction);
    return mustBeWhole && amount % ONE !== 0n ? undefined : amount;
  };
  return [read(WITH_POINT), read(WITH_COMMA)];
}
