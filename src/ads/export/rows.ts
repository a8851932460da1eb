import { UsageError } from "../../errors.ts";
import type { Table } from "../../table.ts";
import type { Day, Period } from "../calendar.ts";
import { type Amounts, type Measure, UNKNOWN } from "../figures.ts";
import { type Columns, EXPORT_BY_DAY, isHeader } from "./columns.ts";
import { dayReadings, periodIn } from "./dates.ts";
import { currencySignOf, isBlank, isMoney, isWithheld, numberReadings } from "./numbers.ts";
import { Convention, fold, type Readings } from "./spelling.ts";

const TOTAL = /^(?:grand |sub|sous-)?tota(?:l|ls|ux)(?: general)?\s*(?::|$)/;
/** Google repeats these for each day. "Total: Energy" with a day of its own is a campaign. */
const GOOGLE_TOTAL =
  /^total ?: ?(?:account|compte|.*campa(?:ign|gne)s.*|search|display|video|shopping|performance max|demand gen|reseau .*)$/;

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
      if (!label || hasTotalLabel(cells)) return undefined;
      if (isHeader(cells))
        throw new UsageError("a second header starts here. Keep each export in its own file");
      if (!date || spansDays) throw new UsageError(`the row is not for a single day. ${EXPORT_BY_DAY}`);
    } else if (this.#isDailyTotal(cells, label)) {
      return undefined;
    }
    if (!label) throw new UsageError("the row has a day but no campaign, so it may be a total or a campaign");
    return this.#dates.choose(this.#readingsOf(date), date);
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
      ? /^total\s*:/i.test(label) && (this.#amongTotals || GOOGLE_TOTAL.test(fold(label)))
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

const hasTotalLabel = (cells: string[]) => cells.some((cell) => TOTAL.test(fold(cell)));
