import { styleText } from "node:util";
import { formatUsd } from "../money.ts";
import type { RunView } from "../operations/runs.ts";
import { redact } from "../redaction.ts";
import { printable } from "../terminal.ts";
import { counted } from "../words.ts";

/** What every command is given, besides its own options. */
export interface Options {
  /** The project folder. */
  directory: string;
  json?: boolean;
}

type Style = Parameters<typeof styleText>[0];

/** Text with a colour, kept apart until it is printed so that widths count and outside text can be cleaned. */
export type Cell = string | { text: string; style: Style };

const STATUS_STYLES: Record<string, Style> = {
  succeeded: "green",
  failed: "red",
  held: "yellow",
  awaiting_approval: "yellow",
  running: "cyan",
};

export function print(...cells: Cell[]): void {
  write(process.stdout, cells);
}

/** For what goes with a result but is no part of it. */
export function printAside(...cells: Cell[]): void {
  write(process.stderr, cells);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${redact(JSON.stringify(value, null, 2))}\n`);
}

export function printTable(rows: Cell[][], indent = ""): void {
  const widths = rows.reduce<number[]>(
    (widest, row) => row.map((cell, column) => Math.max(textOf(cell).length, widest[column] ?? 0)),
    [],
  );
  for (const row of rows) {
    const last = row.findLastIndex((cell) => textOf(cell) !== "");
    const padding = (cell: Cell, column: number) =>
      column < last ? " ".repeat((widths[column] ?? 0) - textOf(cell).length + 2) : "";
    print(indent, ...row.flatMap((cell, column) => [cell, padding(cell, column)]));
  }
}

export function styled(style: Style, text: string): Cell {
  return { text, style };
}

export function headings(...titles: string[]): Cell[] {
  return titles.map((title) => styled("dim", title));
}

export function outcomeOf({ status, reason, hold, rehearsal, preview }: RunView): Cell {
  const detail = reason ?? hold;
  const label = rehearsal ? " (rehearsal)" : preview ? " (not delivered)" : "";
  return styled(STATUS_STYLES[status] ?? "dim", `${status}${detail ? `: ${detail}` : ""}${label}`);
}

export function effortOf({ turns, usd }: Pick<RunView, "turns" | "usd">): string {
  return `${counted(turns, "turn")}, ${formatUsd(usd)}`;
}

/** "2027-01-04 07:00", in the machine's zone. */
export function localTime(iso: string | number): string {
  const at = new Date(iso);
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace("T", " ");
}

function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

function write(stream: NodeJS.WriteStream, cells: Cell[]): void {
  const hasColours = stream.isTTY && stream.hasColors();
  const parts = cells.map((cell) => {
    const text = printable(redact(textOf(cell)));
    return typeof cell === "string" || !hasColours ? text : styleText(cell.style, text);
  });
  stream.write(`${parts.join("")}\n`);
}
