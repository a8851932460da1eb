import { type Numeral, valueOfNumeral } from "./numerals.ts";

export interface Range {
  low: number;
  high: number;
}

const ROUNDED_DOWN = /\b(over|above|more than|at least|plus d[e'’]|au moins)[\s*$€£]{0,4}$/i;
const ROUNDED_UP =
  /\b(under|below|less than|fewer than|nearly|almost|moins d[e'’]|près d[e'’]|presque)[\s*$€£]{0,4}$/i;

/** Room for the error of binary floating point, so that 2.675 rounds to both 2.67 and 2.68. */
const SLACK = 1e-14;

/** The values that round to this numeral. `before` is the text that leads up to it. */
export function roundedFrom(numeral: Numeral, before: string): Range {
  const { digits, exponent, hasDecimals } = numeral;
  const value = valueOfNumeral(numeral);
  const zeros = hasDecimals || value === 0 ? 0 : trailingZeros(digits);
  const step = 10 ** (exponent + zeros);
  // 1,000 stands for 950 to 1,500: anything less would have been rounded to 900.
  const stepBelow = zeros > 0 && digits[0] === "1" && zeros === digits.length - 1 ? step / 10 : step;
  return {
    low: (value - (ROUNDED_UP.test(before) ? stepBelow : stepBelow / 2)) * (1 - SLACK),
    high: (value + (ROUNDED_DOWN.test(before) ? step : step / 2)) * (1 + SLACK),
  };
}

function trailingZeros(digits: string): number {
  return digits.length - 1 - [...digits].findLastIndex((digit) => digit !== "0");
}
