// Generates an ad account's data, and reports on it, for the tests and the benchmark of `expect.figures`.
// It knows nothing of the checker: numbers are formatted by Intl, as a careful writer would format them.

/** A small seeded generator (Park-Miller), so that every run sees the same reports. */
export function seeded(seed) {
  let state = seed;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  for (let warmUp = 0; warmUp < 3; warmUp++) next();
  return {
    next,
    pick: (choices) => choices[Math.floor(next() * choices.length)],
    logUniform: (low, high) => low * (high / low) ** next(),
  };
}

const COLUMNS = {
  spend: "money",
  impressions: "count",
  reach: "count",
  clicks: "count",
  purchases: "count",
  revenue: "money",
  cpc: "money",
  ctr: "percent",
  conversion_rate: "ratio",
  roas: "plain",
};

function campaign({ logUniform }) {
  const to = (decimals, value) => Number(value.toFixed(decimals));
  const spend = to(2, logUniform(20, 50_000));
  const impressions = Math.round((spend / logUniform(3, 30)) * 1000);
  const clicks = Math.ceil(impressions * logUniform(0.003, 0.05));
  const purchases = Math.round(clicks * logUniform(0.005, 0.1));
  const revenue = to(2, purchases * logUniform(20, 200));
  return {
    spend,
    impressions,
    reach: Math.round(impressions / logUniform(1.1, 4)),
    clicks,
    purchases,
    revenue,
    cpc: to(6, spend / clicks),
    ctr: to(6, (clicks / impressions) * 100),
    conversion_rate: to(4, purchases / clicks),
    roas: to(2, revenue / spend),
  };
}

const table = (rows, separator, cell) =>
  [Object.keys(COLUMNS), ...rows.map((row) => Object.values(row).map(cell))]
    .map((cells) => cells.join(separator))
    .join("\n");

const exact = (locale) => new Intl.NumberFormat(locale, { maximumFractionDigits: 6 }).format;

const SOURCE_FORMATS = [
  (rows) => JSON.stringify(rows),
  (rows) => JSON.stringify(rows, (_, value) => (typeof value === "number" ? String(value) : value), 2),
  (rows) => table(rows, ",", String),
  (rows) => table(rows, ";", exact("fr")),
  (rows) => table(rows, " | ", exact("en")),
];

/** `size` numbers, ten to a campaign, in one of five formats. */
export function account(random, size) {
  const rows = Array.from({ length: size / 10 }, () => campaign(random));
  return { rows, source: random.pick(SOURCE_FORMATS)(rows) };
}

const ROUNDINGS = [
  { maximumFractionDigits: 0 },
  { maximumFractionDigits: 1 },
  { maximumSignificantDigits: 3 },
  { notation: "compact", maximumSignificantDigits: 3 },
  { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 2 },
];

const formats = new Map();

function format(locale, options, value) {
  const key = JSON.stringify([locale, options]);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(locale, options));
  return formats.get(key).format(value);
}

/** A cell as a report gives it: quoted to at most two decimals, unless `rounding` goes further. */
function figure(row, name, locale, rounding) {
  const kind = COLUMNS[name];
  const quoted = { minimumFractionDigits: kind === "count" ? 0 : 2, maximumFractionDigits: 2 };
  const number = format(locale, rounding ?? quoted, kind === "ratio" ? row[name] * 100 : row[name]);
  const percent = ["", locale === "en" ? "%" : "\u202f%"];
  const money = locale === "en" ? ["$", ""] : ["", "\u00a0€"];
  const [before, after] = { money, percent, ratio: percent }[kind] ?? ["", ""];
  return { name, number, before, after };
}

/** Every number that a true report on these rows could hold. */
function trueNumbers(rows) {
  const ways = ["en", "fr"].flatMap((locale) =>
    [undefined, ...ROUNDINGS].map((rounding) => [locale, rounding]),
  );
  const numbersOf = (row) =>
    Object.keys(COLUMNS).flatMap((name) => ways.map((way) => figure(row, name, ...way).number));
  return new Set(rows.flatMap(numbersOf));
}

/** Twenty figures from the account, a third of them rounded, in English or French, among dates and numbering. */
export function report(random, { rows }) {
  const locale = random.pick(["en", "fr"]);
  const day = new Date(Date.UTC(2026, 0, 1 + Math.floor(random.next() * 700)));
  const date = day.toLocaleDateString(locale, {
    dateStyle: random.pick(["long", "medium", "short"]),
    timeZone: "UTC",
  });
  const hasPlainSpaces = random.next() < 0.5;
  const line = random.pick([
    (name, text, index) => `${index + 1}. ${name}: ${text}.`,
    (name, text, index) => `| ${index + 1} | ${name} | ${text} |`,
    (name, text) => `- **${text}** (${name}),`,
  ]);
  const figures = Array.from({ length: 20 }, () => {
    const [name, row] = [random.pick(Object.keys(COLUMNS)), random.pick(rows)];
    return figure(row, name, locale, random.next() < 2 / 3 ? undefined : random.pick(ROUNDINGS));
  });
  const write = (all) => {
    const lines = all.map(({ name, number, before, after }, index) =>
      line(name, before + number + after, index),
    );
    const text = [`# Report, ${date}`, ...lines].join("\n");
    return hasPlainSpaces ? text.replace(/[\u00a0\u202f]/g, " ") : text;
  };
  return { text: write(figures), altered: () => alterOne(random, figures, write) };
}

/** The report with one digit of one figure changed, and how many significant digits that figure then has. */
function alterOne(random, figures, write) {
  // In French, Intl writes 1,000 as "mille".
  const victim = random.pick(figures.filter(({ number }) => /\d/.test(number)));
  const { index, 0: digit } = random.pick([...victim.number.matchAll(/\d/g)]);
  const others = [...(index === 0 ? "123456789" : "0123456789")].filter((other) => other !== digit);
  const number = victim.number.slice(0, index) + random.pick(others) + victim.number.slice(index + 1);
  return {
    text: write(figures.map((one) => (one === victim ? { ...one, number } : one))),
    number,
    digits: number.replace(/\D/g, "").replace(/^0+|0+$/g, "").length,
  };
}

/** Runs `checkerFor(sources)(text)` on true reports and on altered ones. */
export function trial(checkerFor, { size, accounts, reports, seed }) {
  const random = seeded(seed);
  const falselyRejected = [];
  const alterations = [];
  for (let made = 0; made < accounts; made++) {
    const data = account(random, size);
    const check = checkerFor([data.source]);
    const innocent = trueNumbers(data.rows);
    for (let written = 0; written < reports; written++) {
      const { text, altered } = report(random, data);
      falselyRejected.push(...check(text));
      const { text: wrong, number, digits } = altered();
      alterations.push({ digits, isSourced: innocent.has(number), caught: check(wrong).length > 0 });
    }
  }
  const shareCaught = (some) => some.filter((one) => one.caught).length / some.length;
  return {
    falselyRejected,
    caught: (least = 0, most = Number.POSITIVE_INFINITY) =>
      shareCaught(alterations.filter(({ digits }) => digits >= least && digits <= most)),
    /** Leaves out the alterations that happen to quote or round another source number, and so must pass. */
    caughtOfUnsourced: shareCaught(alterations.filter(({ isSourced }) => !isSourced)),
  };
}
