import { basename } from "node:path";
import { UsageError } from "../../errors.ts";
import { readTable, type Table } from "../../table.ts";
import { dateIn } from "../../time.ts";
import { addDays, type Day, type Fortnight, includes, type Period } from "../calendar.ts";
import { Ledger, type Source } from "../source.ts";
import { type Columns, findColumns, isHeader } from "./columns.ts";
import { periodIn } from "./dates.ts";
import { cellAt, RowReader } from "./rows.ts";
import { fold, quoted } from "./spelling.ts";
import { PossibleTotals } from "./subtotals.ts";

export interface ExportFile {
  path: string;
  table: Table;
  savedAt: Date;
}

export interface ExportSettings {
  fortnight: Fortnight;
  timezone?: string | undefined;
  conversion?: string | undefined;
}

/** A spreadsheet rounds a long id to 1.20253E+17 or to 15 digits, and campaigns then share it. */
const INTACT_ID = /^(?!\d{15}0+$)\d+$/;
const NOT_A_CONVERSION =
  /reach|couverture|impression|click|clic|view|vue|thruplay|engagement|interaction|like|aime|follow|abonne|visit|recall/;

export function exportTable(bytes: Uint8Array): Table {
  const table = readTable(bytes, isHeader);
  if (!table) {
    throw new UsageError(
      'no line has an "Amount spent" or "Cost" column, in English or French. Is it an ads export?',
    );
  }
  return table;
}

/** Reads a CSV export of Meta Ads Manager or Google Ads. Errors name the line; the caller adds the file. */
export function readExport(file: ExportFile, { fortnight, timezone, conversion }: ExportSettings): Source {
  const { table } = file;
  const columns = findColumns(table.header, conversion);
  const titled = table.titles.map(periodIn);
  const reader = new RowReader(table.rows, columns, titled.find(Boolean));
  const ledger = new Ledger();
  const totals = new PossibleTotals();
  const accounts = new Set<string | undefined>();
  const days = new Set<Day>();
  const currencies = new Set(columns.currencies);
  const indicators = new Set<string>();

  for (const { line, cells } of table.rows) {
    try {
      const day = reader.day(cells);
      if (day === undefined) continue;
      days.add(day);
      const amounts = reader.amounts(cells);
      const index = fortnight.days.indexOf(day);
      if (index < 0) continue;
      const id = cellAt(cells, columns.id)?.match(INTACT_ID)?.[0];
      const scope = reader.possibleTotal(cells);
      (scope ? totals.of[scope] : ledger).add(id, tidy(cellAt(cells, columns.name) ?? ""), index, amounts);
      for (const column of columns.accounts) accounts.add(cellAt(cells, column));
      const currency = cellAt(cells, columns.currency);
      if (currency) currencies.add(currency);
      const indicator = cellAt(cells, columns.indicator) ?? (scope ? undefined : "result");
      if (amounts.conversions && indicator) indicators.add(indicator);
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`line ${line}: ${error.message}`) : error;
    }
  }
  totals.settle(ledger, fortnight.days);

  const counted = reader.measured.has("conversions") ? conversionCounted(columns, [...indicators]) : null;
  if (counted === null) reader.measured.delete("conversions");
  const stated = [...titled, reader.statedPeriod, periodIn(basename(file.path))];
  return {
    name: file.path,
    platform: columns.platform,
    accounts: [...accounts].filter((account) => account !== undefined),
    covers: wholeDays(periodCovered([...days].sort(), stated), dateIn(file.savedAt.getTime(), timezone)),
    takenAt: file.savedAt,
    currency: currencyOf([...currencies], [...reader.currencySigns]),
    timezone,
    basis: { ...columns.basis, conversion: counted },
    campaigns: ledger.close(reader.measured),
  };
}

/** A day without delivery has no row, so a period that the export states can reach past its rows. */
function periodCovered(days: Day[], stated: (Period | undefined)[]): Period {
  const period = stated.find((each) => each && days.every((day) => includes(each, day)));
  const [from, to] = [days[0], days.at(-1)];
  if (period) return period;
  if (from && to) return { from, to };
  throw new UsageError("there are no rows, and neither a title nor the file's name gives the period");
}

/** A file that was saved during its own period holds only part of that day. */
function wholeDays(period: Period, savedOn: Day): Period {
  return includes(period, savedOn) ? { from: period.from, to: addDays(savedOn, -1) } : period;
}

/** Meta's "Results" are whatever each campaign aims at, so they add up only when all aim alike. */
function conversionCounted({ basis }: Columns, indicators: string[]): string | null {
  if (basis.conversion !== "result") return basis.conversion;
  const [indicator = "result", ...others] = indicators;
  if (others.length > 0 || NOT_A_CONVERSION.test(fold(indicator))) return null;
  if (/purchase|achat/i.test(indicator)) return "purchase";
  return /lead|prospect/i.test(indicator) ? "lead" : indicator;
}

/** A campaign is known by its name, so differences that nobody can see must not split it in two. */
const tidy = (name: string) =>
  name
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

function currencyOf(codes: string[], signs: string[]): string | undefined {
  const unknown = codes.find((code) => !/^[a-z]{3}$/i.test(code));
  if (unknown) throw new UsageError(`${quoted(unknown)} is not a currency code such as EUR`);
  const codeOfSign: Record<string, string> = { "€": "EUR", "£": "GBP" };
  const named = [...codes, ...signs].map((each) => codeOfSign[each] ?? each.toUpperCase());
  const code = named.find((each) => /^[A-Z]{3}$/.test(each));
  const narrow =
    code && (0).toLocaleString("en", { style: "currency", currency: code, currencyDisplay: "narrowSymbol" });
  const distinct = new Set(
    named.map((each) => (narrow?.includes(each.slice(-1)) && /\p{Sc}/u.test(each) ? code : each)),
  );
  if (distinct.size > 1)
    throw new UsageError(`it mixes currencies (${[...distinct].join(", ")}). Export one at a time`);
  return code;
}
