// Digits that state no quantity: dates, times, numbering and names.

const MONTH = `(?:${[
  "Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?(?:ember)?",
  "Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?",
  "[jJ]anv(?:ier)?|[fF][ée]vr?(?:ier)?|[mM]ars|[aA]vr(?:il)?|[mM]ai|[jJ]uin|[jJ]uil(?:let)?|[aA]o[uû]t",
  "[sS]ept(?:embre)?|[oO]ct(?:obre)?|[nN]ov(?:embre)?|[dD][ée]c(?:embre)?",
].join("|")})(?!\\p{L})`;
const WEEKDAY =
  "(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[lL]undi|[mM](?:ar|ercre)di|[jJ]eudi|[vV]endredi|[sS]amedi|[dD]imanche)";
const START = String.raw`(?<![\p{L}\d$€£]|\d[.,])`;
const END = String.raw`(?![\p{L}\d]|[.,]\d|\s?[%€$])`;
const GAP = String.raw`[^\S\n]`;
const DAY = String.raw`(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?`;
const DAYS = `${DAY}(?:${GAP}?(?:[-–—]|to|and|through|au|et)${GAP}?${DAY})?`;
const YEAR = String.raw`(?:19|20)\d\d`;
const CLOCK = String.raw`(?:2[0-4]|[01]?\d):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?`;
const AM_PM = String.raw`${GAP}?(?:[ap]\.?m|[AP]M)`;
const ISO_DATE = String.raw`(${YEAR})-[01]\d-[0-3]\d(?:[T ]${CLOCK}(?:Z|[+-]\d\d:?\d\d)?)?`;

const DATES = [
  String.raw`${YEAR}[-/](?:W\d\d|0[1-9]|1[0-2])(?:/[0-3]\d)?`,
  String.raw`${DAY}/${DAY}/(?:${YEAR}|\d\d)|${DAY}[.-]${DAY}[.-]${YEAR}`,
  String.raw`(?:[0-2]\d|3[01])/(?:0[1-9]|1[0-2])|0[1-9]/(?:[0-3]\d|${YEAR})|1[0-2]/${YEAR}`,
  String.raw`(?:${WEEKDAY},?${GAP})?${DAYS}(?:${GAP}(?:of )?|-)${MONTH}(?:\.?,?(?:${GAP}|-)${YEAR})?`,
  String.raw`${MONTH}\.?${GAP}(?:${DAYS}(?:,?${GAP}${YEAR})?|${YEAR})`,
  `(?:[iI]n|[sS]ince|until|[eE]n|[dD]epuis|FY|[QTHS][1-4])${GAP}${YEAR}`,
  `(?:[wW]eek|[sS]emaine)${GAP}(?:5[0-3]|[0-4]?\\d)(?:(?:,| of| de)${GAP}${YEAR})?(?!${GAP}\\d)`,
  String.raw`${CLOCK}(?:${AM_PM})?|(?:1[0-2]|[1-9])${AM_PM}|(?:2[0-3]|[01]?\d)${GAP}?h${GAP}?[0-5]\d`,
  String.raw`à (?:2[0-3]|1?\d)${GAP}?h`,
  String.raw`(?:UTC|GMT)[+-]\d\d?(?::?\d\d)?`,
  String.raw`\d{1,3}(?:st|nd|rd|th|er|re|e|ème)`,
].map((form) => `(?:${form})`);

const HASH = String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=\d{0,63}[a-f])[\da-f]{16,64}\b`;

const NOT_FIGURES = [
  /https?:\/\/[^\s<>"|)]+|&#x?[\da-f]{1,6};|\[\^?\d{1,2}\](?![,\n]?\s?[\]}"])/gi,
  new RegExp(`${START}(?:${DATES.join("|")})${END}`, "gu"),
  // List items and headings: "3.", "(3)", "## 2.1".
  /^[ \t>*_#"-]{0,20}\(?\d{1,3}(?:\.\d{1,2}){0,3}[.)](?=[*_]{0,2}[ \t]+\S)|^#{1,6} \d\.\d\d?(?= \p{Lu})/gmu,
  // Versions and IP addresses, then names such as Q3, v2.1 and 3f9a. USD120 and x2 are figures.
  /(?<![\d.,])\d{1,9}(?:\.\d{1,9}){2,5}(?!\d|,\d)/g,
  /(?<![\p{L}\d_])(?!(?:USD|EUR|GBP|CHF|CAD|x)\d|[\d]{1,20}[eE]\d{1,3}\b)\d{0,20}\p{L}[\p{L}_]{0,40}\d(?:[\p{L}\d_]|\.\d){0,200}/gu,
];

const TIMESTAMP_OR_HASH = new RegExp(`${ISO_DATE}|${HASH}`, "gi");

/** What stands in for the digits taken out. Unlike a space, it cannot join two numbers into one. */
const BLANK = " · ";

/** A result's text, and whether a stretch of it touches something that is no figure. */
export function readResult(result: string) {
  const text = withoutRowNumbers(unescaped(result)).replace(TIMESTAMP_OR_HASH, BLANK);
  const ignored = new Uint8Array(text.length);
  for (const form of NOT_FIGURES) {
    for (const { 0: found, index } of text.matchAll(form)) ignored.fill(1, index, index + found.length);
  }
  return { text, isIgnored: (from: number, to: number) => ignored.subarray(from, to).includes(1) };
}

/** Ignores far less: "last_7d" is a fair source for "7 days". A timestamp leaves its year. */
export function readSource(source: string): string {
  return unescaped(source).replace(TIMESTAMP_OR_HASH, `${BLANK}$1${BLANK}`);
}

/** Results and sources are often JSON, whose escapes would read as letters and digits. */
function unescaped(text: string): string {
  return text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\[nrt]/g, "\n")
    .replaceAll("&nbsp;", "\u00a0");
}

/** A Markdown table's first column is numbering for as long as it counts 1, 2, 3. */
function withoutRowNumbers(text: string): string {
  let next = 1;
  return text.replace(/^\| {0,9}#?(\d{1,4})\.? {0,9}(?=\|)/gm, (cell, number: string) => {
    if (number === "1") next = 1;
    if (Number(number) !== next) return cell;
    next++;
    return "|";
  });
}
