import { readResult, readSource } from "./figures/not-figures.ts";
import { mentionsIn, type Notation, type Numeral, valueOfNumeral } from "./figures/numerals.ts";
import { type Range, roundedFrom } from "./figures/rounding.ts";

const LONGEST_HEDGE = 20;

/** The numbers in `text`, as written, that neither quote nor round a number in `sources`. */
export function unsourcedFigures(text: string, sources: Iterable<string>): string[] {
  return figureCheck(sources)(text);
}

/** Reads the sources once, for any number of texts. */
export function figureCheck(sources: Iterable<string>): (text: string) => string[] {
  const { amounts, percentages } = valuesIn(sources);
  return (result) => {
    const { text, isIgnored } = readResult(result);
    const hasPercentColumn = /\((?:in |en )?%\)/.test(text);
    const isSourced = (numeral: Numeral, before: string) => {
      const range = roundedFrom(numeral, before);
      return holds(amounts, range) || ((numeral.isPercent || hasPercentColumn) && holds(percentages, range));
    };
    const unsourced = new Set<string>();
    for (const { written, offset, readings } of mentionsIn(text, notationOf(text))) {
      if (isIgnored(offset, offset + written.length)) continue;
      const before = text.slice(Math.max(0, offset - LONGEST_HEDGE), offset);
      if (!readings.some((reading) => reading.every((one) => isSourced(one, before)))) unsourced.add(written);
    }
    return [...unsourced];
  };
}

/** Every value that the sources can be read to hold, sorted; `percentages` are their ratios times 100. */
function valuesIn(sources: Iterable<string>) {
  const amounts: number[] = [];
  const percentages: number[] = [];
  for (const source of sources) {
    const text = readSource(source);
    const notation = { ...notationOf(text), decimalCommas: true, spaceLists: true };
    for (const { readings } of mentionsIn(text, notation)) {
      for (const numeral of readings.flat()) {
        const value = valueOfNumeral(numeral);
        amounts.push(value);
        if (numeral.isPercent) amounts.push(value / 100);
        else if (numeral.hasDecimals || value < 10) percentages.push(value * 100);
      }
    }
  }
  return { amounts: Float64Array.from(amounts).sort(), percentages: Float64Array.from(percentages).sort() };
}

function notationOf(text: string): Notation {
  const looksFrench = /\d,(\d\d?|\d{4})(?!\d)|\d[^\S\n][%€]/.test(text);
  return {
    decimalCommas: looksFrench || !/\d\.\d/.test(text),
    commaLists: /[\p{L}"],[\p{L}\d"]|\[-?\d{1,20}[,.]\d/u.test(text),
    spaceLists: !looksFrench,
  };
}

function holds(sorted: Float64Array, { low, high }: Range): boolean {
  let [from, to] = [0, sorted.length];
  while (from < to) {
    const middle = (from + to) >>> 1;
    if ((sorted[middle] ?? 0) < low) from = middle + 1;
    else to = middle;
  }
  return (sorted[from] ?? Number.NaN) <= high;
}
