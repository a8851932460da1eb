import { CsvError, parse } from "csv-parse/sync";
import { UsageError } from "./errors.ts";
import { decodeInChunks } from "./text.ts";

export interface Row {
  line: number;
  /** Trimmed. There can be fewer than the header has, never more. */
  cells: string[];
}

export interface Table {
  header: string[];
  /** The lines above the header, as written. */
  titles: string[];
  /** Parsed on demand, so a large file stands in memory only as bytes. */
  rows: Iterable<Row>;
}

const DELIMITERS = [",", ";", "\t", "|"];
const LINES_TO_SEARCH = 50;
const LINE_END = /\r\n?|\n/g;

/**
 * Reads a CSV table as people save it. The header is the first line that `isHeader` accepts, and it
 * settles the delimiter. Errors name the line; the caller adds the file.
 */
export function readTable(bytes: Uint8Array, isHeader: (cells: string[]) => boolean): Table | undefined {
  const [text = ""] = decodeInChunks(bytes);
  const lines = text.split(LINE_END, LINES_TO_SEARCH);
  const declared = /^"?sep=(.)/i.exec(text)?.[1];
  const delimiters = declared ? [declared, ...DELIMITERS] : DELIMITERS;

  for (const [index, line] of lines.entries()) {
    const [found] = delimiters
      .map((delimiter) => ({ delimiter, header: cellsOf(line, delimiter) }))
      .filter(({ header }) => header.length > 0 && isHeader(header))
      .sort((a, b) => b.header.length - a.header.length);
    if (!found) continue;
    const { delimiter, header } = found;
    const [head = ""] = new RegExp(`^(?:[^\\r\\n]*(?:${LINE_END.source}|$)){${index + 1}}`).exec(text) ?? [];
    return {
      header,
      titles: lines.slice(declared ? 1 : 0, index).filter((title) => /[^\s,;|"]/.test(title)),
      rows: {
        [Symbol.iterator]: () => rowsOf(piecesOf(bytes, head.length), delimiter, header.length, index + 2),
      },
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

function* rowsOf(
  pieces: Iterable<string>,
  delimiter: string,
  width: number,
  firstLine: number,
): Generator<Row> {
  let line = firstLine;
  for (const piece of pieces) {
    const { rows, nextLine } = parsePiece(piece, delimiter, line);
    for (const row of rows) {
      if (row.cells.splice(width).some(Boolean)) {
        throw new UsageError(
          `line ${row.line} has more cells than the header. Put quotes around a value that contains ${JSON.stringify(delimiter)}`,
        );
      }
      if (row.cells.some(Boolean)) yield row;
    }
    line = nextLine;
  }
}

/** The text from `start` on, cut at line ends that are outside quotes. */
function* piecesOf(bytes: Uint8Array, start: number): Generator<string> {
  let [pending, quotes, toSkip] = ["", 0, start];
  for (const whole of decodeInChunks(bytes)) {
    const chunk = whole.slice(toSkip);
    toSkip = 0;
    const end = chunk.lastIndexOf("\n") + 1;
    const [lines, rest] = [chunk.slice(0, end), chunk.slice(end)];
    pending += lines;
    quotes += countOf('"', lines);
    if (lines && quotes % 2 === 0) {
      yield pending;
      pending = "";
    }
    pending += rest;
    quotes += countOf('"', rest);
  }
  yield pending;
}

function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

function parsePiece(piece: string, delimiter: string, firstLine: number) {
  const text = piece.replace(LINE_END, "\n");
  // Quotes stay strict: relaxed, one stray quote would swallow the rows below it.
  const options = { delimiter, record_delimiter: "\n", trim: true, relax_column_count: true };
  try {
    return numbered(parse(text, options), firstLine);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const before = error.records ? parse(text, { ...options, to: Number(error.records) }) : [];
    throw new UsageError(
      `line ${numbered(before, firstLine).nextLine} has a stray quote. Put quotes around the whole value, and double any inside it`,
      { cause: error },
    );
  }
}

/** csv-parse can number the lines itself, but then takes twice as long. */
function numbered(records: string[][], firstLine: number) {
  let nextLine = firstLine;
  const rows = records.map((cells): Row => {
    const line = nextLine;
    nextLine = cells.reduce((next, cell) => next + countOf("\n", cell), line + 1);
    return { line, cells: trimmed(cells) };
  });
  return { rows, nextLine };
}

const trimmed = (cells: string[]) => cells.map((cell) => cell.trim());
