// Finds the numbers in English or French text. Every repetition is bounded or followed by nothing that
// can fail, so the time is linear in the text.

/** A number as written, without its sign: "down 12%" quotes -12. */
export interface Numeral {
  /** Without separators or decimal mark. */
  digits: string;
  /** The value is `digits` times ten to this power. */
  exponent: number;
  /** Whether it has decimals, which make trailing zeros count: 1,200 may be rounded, 12.00 is exact. */
  hasDecimals: boolean;
  isPercent: boolean;
}

/** A run of digits and separators. "1,234" may be a thousand, a French decimal, or two cells of a CSV row. */
export interface Mention {
  written: string;
  offset: number;
  /** Each way to read it, as the numbers that it then holds. */
  readings: Numeral[][];
}

/** Which of the rarer readings a text leaves open. */
export interface Notation {
  /** "1,234" may be a little over one. */
  decimalCommas: boolean;
  /** "12,345" may be two numbers. */
  commaLists: boolean;
  /** "12 345" may be two numbers. */
  spaceLists: boolean;
}

const SCALES: [RegExp, number][] = [
  [/^([kK]|thousand|mille|milliers?)$/, 3],
  [/^(m|M|MM|mn|Mio|[mM]illions?)$/, 6],
  [/^(B|bn|Mds?|Mrd|[bB]illions?|[mM]illiards?)$/, 9],
  [/^[tT]rillions?$/, 12],
];

/** A no-break or thin space, or an apostrophe: these only ever group digits. */
const GLUE = "\u00a0\u202f\u2009'’";

const UNIT = String.raw`\s?(?:%|per ?cent\b|pour ?cent\b|\p{L}{1,10})`;

const RUN = new RegExp(
  String.raw`((?:(?<![\p{L}\d.)\]])\.)?\d+(?:[.,]\d+|[ ${GLUE}]\d{3}(?!\d)){0,40}(?:\.\d+)?)` +
    String.raw`(?:[eE]([+-]?\d{1,3})\b)?(?=(${UNIT})?)`,
  "gu",
);

const NUMBER = new RegExp(
  [
    String.raw`[1-9]\d{0,2}(?:[ ${GLUE}]\d{3})+(?!\d)(?:[.,]\d+)?`,
    String.raw`[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?`,
    String.raw`[1-9]\d{0,2}(?:\.\d{3})+,\d{1,2}$`,
    String.raw`\d+(?:[.,]\d+)?|\.\d+`,
  ].join("|"),
  "g",
);

const THOUSANDS_BY_COMMA = /^[1-9]\d{0,2}(?:,\d{3})+$/;

/** What follows the first number of "3.1 to 3.4%" or "1.2–1.5M", up to the unit that both share. */
const REST_OF_RANGE = new RegExp(
  String.raw`^ ?(?:[-–—→]|to|and|vs\.?|à|et) ?[$€£]?[\d.,]{1,20}(${UNIT})`,
  "u",
);

export function* mentionsIn(text: string, notation: Notation): Generator<Mention> {
  for (const { 0: whole, 1: run = "", 2: power = "0", 3: after = "", index } of text.matchAll(RUN)) {
    const end = index + whole.length;
    const shared = REST_OF_RANGE.exec(text.slice(end, end + 50))?.[1];
    const own = meaningsOf(after);
    const units = [...own, ...(shared ? meaningsOf(shared) : [])];
    const readings = waysToSplit(run, notation).flatMap((numbers) =>
      units.map(({ scale, isPercent }) =>
        numbers.map((number, position) =>
          position === numbers.length - 1
            ? toNumeral(number, scale + Number(power), isPercent)
            : toNumeral(number, 0, false),
        ),
      ),
    );
    const hasUnit = own.some(({ scale, isPercent }) => scale || isPercent);
    yield { written: hasUnit ? whole + after : whole, offset: index, readings };
  }
}

function meaningsOf(written: string): { scale: number; isPercent: boolean }[] {
  const unit = written.trim();
  const isPercent = /^(%|per ?cent|pour ?cent|pp|pts?|percentage)$/.test(unit);
  const scale = SCALES.find(([name]) => name.test(unit))?.[1] ?? 0;
  // 5m may be minutes and 5 B bytes.
  return (/^(m|mn|B)$/.test(unit) ? [scale, 0] : [scale]).map((scale) => ({ scale, isPercent }));
}

export function valueOfNumeral({ digits, exponent }: Numeral): number {
  return Number(`${digits}e${exponent}`);
}

function waysToSplit(run: string, { decimalCommas, commaLists, spaceLists }: Notation): string[][] {
  if (/^\d+(\.\d+)?$/.test(run)) return [[run]];
  const numbersIn = (piece: string): string[] => piece.match(NUMBER) ?? [];
  const joined = numbersIn(run);
  const isOneNumber = joined.length === 1;
  const ways = isOneNumber || !commaLists || run.includes(" ") ? [joined] : [];
  if (decimalCommas && /^\d{1,3},\d{3}$/.test(run)) ways.push([run.replace(",", ".")]);
  if (!isOneNumber || (commaLists && run.includes(","))) ways.push(run.split(",").flatMap(numbersIn));
  if (run.includes(" ") && (!isOneNumber || (spaceLists && !run.includes(" 0")))) {
    ways.push(run.split(" ").flatMap(numbersIn));
  }
  return ways;
}

function toNumeral(number: string, shift: number, isPercent: boolean): Numeral {
  const mark = THOUSANDS_BY_COMMA.test(number)
    ? -1
    : Math.max(number.lastIndexOf("."), number.lastIndexOf(","));
  const decimals = mark < 0 ? 0 : number.length - mark - 1;
  return {
    digits: number.replace(/\D/g, ""),
    exponent: shift - decimals,
    hasDecimals: decimals > 0,
    isPercent,
  };
}
