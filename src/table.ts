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
const PIECE_LENGTH = 16_000;
const LINE_END = /\r\n?|\n/g;

/**
 * Reads a CSV table as people save it. The header is the first line that `isHeader` accepts, and it
 * settles the delimiter. Errors name the line; the caller adds the file.
 */
export function readTable(bytes: Uint8Array, isHeader: (cells: string[]) => boolean): Table | undefined {
  const text = decodeText(bytes);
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
    const body = text.slice(
      new RegExp(`^(?:[^\\r\\n]*(?:${LINE_END.source}|$)){${index + 1}}`).exec(text)?.[0].length,
    );
    return {
      header,
      titles: lines.slice(declared ? 1 : 0, index).filter((title) => /[^\s,;|"]/.test(title)),
      rows: { [Symbol.iterator]: () => rowsOf(body, delimiter, header.length, index + 2) },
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

function* rowsOf(body: string, delimiter: string, width: number, firstLine: number): Generator<Row> {
  let line = firstLine;
  for (const piece of piecesOf(body)) {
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

/** Cuts the text at line ends that are outside quotes. */
function* piecesOf(text: string): Generator<string> {
  let [start, inQuotes] = [0, false];
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '"') inQuotes = !inQuotes;
    if (text[at] !== "\n" || inQuotes || at - start < PIECE_LENGTH) continue;
    yield text.slice(start, at + 1);
    start = at + 1;
  }
  yield text.slice(start);
}

function parsePiece(piece: string, delimiter: string, firstLine: number) {
  const parsed = { rows: [] as Row[], nextLine: firstLine };
  try {
    parse(piece.replace(LINE_END, "\n"), {
      delimiter,
      record_delimiter: "\n",
      // Quotes stay strict: relaxed, one stray quote would swallow the rows below it.
      trim: true,
      relax_column_count: true,
      on_record(cells, { lines }) {
        parsed.rows.push({ line: parsed.nextLine, cells: trimmed(cells) });
        parsed.nextLine = firstLine + lines;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UsageError(
      `line ${parsed.nextLine} has a stray quote. Put quotes around the whole value, and double any inside it`,
      { cause: error },
    );
  }
  return parsed;
}

const trimmed = (cells: string[]) => cells.map((cell) => cell.trim());
