import { CsvError, parse } from "csv-parse/sync";
import { UsageError } from "./errors.ts";
import { decodeText } from "./text.ts";

export interface Row {
  line: number;
  /** Trimmed. There can be fewer than the header has, never more. */
  cells: string[];
}

export interface Table {
  header: string[];
  /** The lines above the header, as written. */
  titles: string[];
  /** Parsed on demand, so a large file never stands in memory as cells. */
  rows: Iterable<Row>;
}

const DELIMITERS = [",", ";", "\t", "|"];
const LINES_TO_SEARCH = 50;
const ROWS_AT_ONCE = 2000;

/**
 * Reads a CSV table as people save it. The header is the first line that `isHeader` accepts, and it
 * settles the delimiter. Errors name the line; the caller adds the file.
 */
export function readTable(bytes: Uint8Array, isHeader: (cells: string[]) => boolean): Table | undefined {
  const text = decodeText(bytes).replace(/\r\n?/g, "\n");
  const lines = text.split("\n", LINES_TO_SEARCH);
  const declared = /^"?sep=(.)/i.exec(text)?.[1];
  const delimiters = declared ? [declared, ...DELIMITERS] : DELIMITERS;

  for (const [index, line] of lines.entries()) {
    const [found] = delimiters
      .map((delimiter) => ({ delimiter, header: cellsOf(line, delimiter) }))
      .filter(({ header }) => header.length > 0 && isHeader(header))
      .sort((a, b) => b.header.length - a.header.length);
    if (!found) continue;
    const { delimiter, header } = found;
    const body = Buffer.from(text.slice(lines.slice(0, index + 1).join("\n").length + 1));
    return {
      header,
      titles: lines.slice(declared ? 1 : 0, index).filter((title) => /[^\s,;|"]/.test(title)),
      rows: rowsOf(body, delimiter, header.length, index + 2),
    };
  }
  return undefined;
}

function cellsOf(line: string, delimiter: string): string[] {
  try {
    const cells = trimmed(parse(line, { delimiter, ltrim: true, relax_quotes: true })[0] ?? []);
    return cells.slice(0, cells.findLastIndex(Boolean) + 1);
  } catch {
    return []; // A title line, or the wrong delimiter, need not be valid CSV.
  }
}

function rowsOf(body: Buffer, delimiter: string, width: number, firstLine: number): Iterable<Row> {
  return {
    *[Symbol.iterator]() {
      for (let offset = 0, line = firstLine; offset < body.length; ) {
        const batch = parseBatch(body.subarray(offset), delimiter, line);
        if (batch.rows.length === 0) return;
        for (const row of batch.rows) {
          if (row.cells.splice(width).some(Boolean)) {
            throw new UsageError(
              `line ${row.line} has more cells than the header. Put quotes around a value that contains ${JSON.stringify(delimiter)}`,
            );
          }
          if (row.cells.some(Boolean)) yield row;
        }
        offset += batch.bytes;
        line = batch.nextLine;
      }
    },
  };
}

function parseBatch(body: Buffer, delimiter: string, firstLine: number) {
  const batch = { rows: [] as Row[], bytes: 0, nextLine: firstLine };
  try {
    parse(body, {
      delimiter,
      record_delimiter: "\n",
      // Quotes stay strict: relaxed, one stray quote would swallow the rows below it.
      trim: true,
      relax_column_count: true,
      to: ROWS_AT_ONCE,
      on_record(cells, { lines, bytes }) {
        batch.rows.push({ line: batch.nextLine, cells: trimmed(cells) });
        batch.nextLine = firstLine + lines;
        batch.bytes = bytes;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UsageError(
      `line ${batch.nextLine} has a stray quote. Put quotes around the whole value, and double any inside it`,
      { cause: error },
    );
  }
  return batch;
}

const trimmed = (cells: string[]) => cells.map((cell) => cell.trim());
