import { UsageError } from "../../errors.ts";

/** Lower case, without accents or odd spaces: how headers, labels and month names are compared. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/[\s_]+/g, " ")
    .replaceAll("’", "'")
    .trim()
    .toLowerCase();
}

export function quoted(cell: string): string {
  return JSON.stringify(cell.length > 60 ? `${cell.slice(0, 60)}…` : cell);
}

/** What a cell means under each of two conventions, such as day first and month first. */
export type Readings<Value> = readonly [Value | undefined, Value | undefined];

/**
 * `1,234` and `01/02/2027` have two readings. A file keeps to one convention, so any cell that has
 * a single reading settles it for all the others. Nothing is guessed from the language.
 */
export class Convention<Value> {
  #settled: 0 | 1 | undefined;

  constructor(
    private readonly kind: string,
    private readonly advice: string,
    private readonly wholeFile: () => Iterable<Readings<Value>>,
  ) {}

  choose(readings: Readings<Value>, cell: string): Value {
    const [first, second] = readings;
    if (first === second) {
      if (first === undefined)
        throw new UsageError(`${quoted(cell)} is not a plain ${this.kind}. ${this.advice}`);
      return first;
    }
    this.#settled ??= onlyReading(readings) ?? this.#lookAhead();
    if (this.#settled === undefined) {
      throw new UsageError(
        `the ${this.kind} ${quoted(cell)} is ambiguous, and no other row settles it. ${this.advice}`,
      );
    }
    const value = readings[this.#settled];
    if (value === undefined) {
      throw new UsageError(
        `${quoted(cell)} is not written like the file's other ${this.kind}s. ${this.advice}`,
      );
    }
    return value;
  }

  #lookAhead() {
    for (const readings of this.wholeFile()) {
      const only = onlyReading(readings);
      if (only !== undefined) return only;
    }
    return undefined;
  }
}

function onlyReading([first, second]: Readings<unknown>): 0 | 1 | undefined {
  if ((first === undefined) === (second === undefined)) return undefined;
  return first === undefined ? 1 : 0;
}
