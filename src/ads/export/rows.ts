import { UsageError } from "../../errors.ts";
import type { Table } from "../../table.ts";
import { type Day, includes, type Period } from "../calendar.ts";
import { type Amounts, type Measure, UNKNOWN } from "../figures.ts";
import { type Columns, EXPORT_BY_DAY, isHeader } from "./columns.ts";
import { dayReadings, periodIn } from "./dates.ts";
import { currencySignOf, isBlank, isMoney, isWithheld, numberReadings } from "./numbers.ts";
import { Convention, fold, type Readings } from "./spelling.ts";
import type { Scope } from "./subtotals.ts";

const TOTAL = /^(?:grand |sub|sous-)?tota(?:l|ls|ux)(?: general)?\s*(?::|$)/;
const SUMMARY = /^(?:total (?:of|des?)|results from|resultats de) \d/;
/** What a pivot table of Meta's puts in the column that a row sums over. */
const ALL = ["All", "Tous", "Toutes", "Tout"];
/** Google repeats these for each day, and they need not be the sum of the export's rows. */
const GOOGLE_TOTAL =
  /^total ?: ?(?:account|compte|.*campa(?:ign|gne)s.*|search|display|video|shopping|performance max|demand gen|apps?|recherche|reseau .*)$/;

/** Reads the cells of one export's rows, and remembers what they show about the file as a whole. */
export class RowReader {
  /** The measures that have a value in some row. */
  readonly measured = new Set<Measure>();
  readonly currencySigns = new Set<string>();
  /** The period that a summary row, or Meta's "Reporting starts" and "ends", gave. */
  statedPeriod: Period | undefined;

  readonly #numbers: Convention<bigint>;
  readonly #dates: Convention<Day>;
  readonly #dayReadings = new Map<string, Readings<Day>>();
  #amongTotals = false;

  constructor(
    rows: Table["rows"],
    private readonly columns: Columns,
    titled: Period | undefined,
  ) {
    this.#numbers = new Convention(
      "number",
      "Use the export as downloaded, or give amounts two decimals",
      function* () {
        for (const { cells } of rows) {
          for (const [measure, index] of columns.measures) yield numberReadings(cells[index] ?? "", measure);
        }
      },
    );
    this.#dates = new Convention(
      "date",
      "Use the export as downloaded, or write dates as 2027-01-31",
      function* () {
        for (const { cells } of rows) yield dayReadings(cells[columns.day] ?? "");
        if (!titled) return;
        const within = (day: Day | undefined) => (day && includes(titled, day) ? day : undefined);
        for (const { cells } of rows) {
          const [dayFirst, monthFirst] = dayReadings(cells[columns.day] ?? "");
          yield [within(dayFirst), within(monthFirst)];
        }
      },
    );
  }

  /** The row's day, or undefined for a total or a note. */
  day(cells: string[]): Day | undefined {
    const { name, day, starts, ends, measures } = this.columns;
    const [label, date, start, end] = [name, day, starts, ends].map((index) => cellAt(cells, index));
    const spansDays = start !== end;
    if (spansDays) this.statedPeriod ??= periodIn(`${start} - ${end}`);

    if (!date || !this.#readingsOf(date).some(Boolean) || (day === starts && spansDays)) {
      if (measures.every(([, index]) => !cellAt(cells, index))) return undefined;
      if (!label || hasTotalLabel(cells) || SUMMARY.test(fold(label)) || ALL.includes(date ?? ""))
        return undefined;
      if (isHeader(cells))
        throw new UsageError("a second header starts here. Keep each export in its own file");
      if (!date || spansDays) throw new UsageError(`the row is not for a single day. ${EXPORT_BY_DAY}`);
    } else if ((!label && spansDays) || this.#isDailyTotal(cells, label)) {
      return undefined;
    }
    return this.#dates.choose(this.#readingsOf(date), date);
  }

  /** For a row that has a day, and is labelled like a total all the same. */
  possibleTotal(cells: string[]): Scope | undefined {
    const { name, parts, platform } = this.columns;
    const label = cellAt(cells, name);
    if (!label || ALL.includes(label) || isTotalLabel(label) || isTotalLabel(cells[0] ?? "")) return "day";
    const sumsOver = parts.some((index) => !cellAt(cells, index)) || ALL.some((all) => cells.includes(all));
    return platform === "meta" && sumsOver ? "campaign" : undefined;
  }

  amounts(cells: string[]): Amounts {
    const amounts = { ...UNKNOWN };
    let hasSpend = false;
    for (const [measure, index] of this.columns.measures) {
      const cell = cells[index];
      if (cell === undefined) throw new UsageError("the row ends early. Is the file cut short?");
      if (isBlank(cell)) amounts[measure] = 0n;
      else if (!isWithheld(cell)) {
        amounts[measure] = this.#numbers.choose(numberReadings(cell, measure), cell);
        this.measured.add(measure);
        hasSpend ||= measure === "spend";
        const sign = isMoney(measure) && currencySignOf(cell);
        if (sign) this.currencySigns.add(sign);
      }
    }
    if (!hasSpend && (amounts.spend === null || amounts.impressions || amounts.clicks)) {
      throw new UsageError("the row's spend is missing");
    }
    return amounts;
  }

  #isDailyTotal(cells: string[], label: string | undefined): boolean {
    const isTotal = label
      ? this.columns.platform === "google" &&
        /^total\s*:/i.test(label) &&
        (this.#amongTotals || GOOGLE_TOTAL.test(fold(label)))
      : hasTotalLabel(cells);
    this.#amongTotals = isTotal;
    return isTotal;
  }

  #readingsOf(date: string): Readings<Day> {
    const readings = this.#dayReadings.get(date) ?? dayReadings(date);
    this.#dayReadings.set(date, readings);
    return readings;
  }
}

/** Undefined when the column is absent or the cell is blank. */
export function cellAt(cells: string[], index: number | undefined): string | undefined {
  const cell = index === undefined ? undefined : cells[index];
  return cell === undefined || isBlank(cell) ? undefined : cell;
}

// The first test spares most cells the cost of folding.
const isTotalLabel = (cell: string) => /tota/i.test(cell) && TOTAL.test(fold(cell));
const hasTotalLabel = (cells: string[]) => cells.some(isTotalLabel);
