import * as z from "zod";
import { readTable } from "../table.ts";
import { type Item, isFileName, type Values } from "./placeholders.ts";
import { ConfigError, type Problem } from "./problems.ts";
import { readUserFile } from "./read-file.ts";
import { YamlFile } from "./yaml-file.ts";

const MOST_ITEMS = 1000;

interface Entry {
  line: number;
  values: Values;
}

const itemList = z.array(
  z.union([z.record(z.string(), z.string()), z.string().transform((name) => ({ name }))]),
);

export function readItems(root: string, file: string): Item[] {
  const entries = /\.(csv|tsv)$/i.test(file) ? tableEntries(root, file) : yamlEntries(root, file);
  if (entries.length === 0 || entries.length > MOST_ITEMS) {
    throw new ConfigError([
      { file, message: `has ${entries.length} items; a list needs 1 to ${MOST_ITEMS}` },
    ]);
  }
  const blank = Object.fromEntries(
    entries.flatMap(({ values }) => Object.keys(values).map((key) => [key, ""])),
  );
  const problems = nameProblems(file, entries);
  if (problems.length > 0) throw new ConfigError(problems);
  return entries.map(({ values }) => ({ name: "", ...blank, ...values }));
}

function yamlEntries(root: string, file: string): Entry[] {
  const yaml = new YamlFile(root, file, { allText: true });
  return yaml
    .parse(itemList, [])
    .map((item, index) => toEntry(file, yaml.lineOf([index]), Object.entries(item)));
}

function tableEntries(root: string, file: string): Entry[] {
  return readUserFile(root, file, (bytes) => {
    const table = readTable(bytes, (cells) => cells.some((cell) => toKey(cell) === "name"));
    if (!table) throw new Error('has no header row with a "name" column');
    return Array.from(table.rows, ({ line, cells }) => {
      const stray = cells.find((cell, column) => cell.trim() && !table.header[column]?.trim());
      if (stray) {
        throw new ConfigError([
          { file, line, message: `"${stray}" is under no header. Quote a value that holds the separator.` },
        ]);
      }
      if (/^((grand|sub)[ -]?)?totals?\s*:?$/i.test(cells[0]?.trim() ?? "")) {
        throw new ConfigError([
          { file, line, message: "this looks like a spreadsheet's total, not an item. Remove the row." },
        ]);
      }
      return toEntry(
        file,
        line,
        table.header.map((title, column) => [title, cells[column] ?? ""]),
      );
    });
  });
}

function toEntry(file: string, line: number, pairs: [string, string][]): Entry {
  const values = new Map<string, string>();
  for (const [title, value] of pairs) {
    const key = toKey(title);
    if (values.has(key)) throw new ConfigError([{ file, line, message: `"${key}" is given twice` }]);
    if (key) values.set(key, value.trim().normalize());
  }
  return { line, values: Object.fromEntries(values) };
}

/** The column "Account ID" is `{{item.account_id}}`. */
function toKey(title: string): string {
  return title.trim().toLowerCase().replace(/\s+/g, "_");
}

function nameProblems(file: string, entries: Entry[]): Problem[] {
  // Names become folder names, and many disks ignore letter case.
  const firstLines = new Map<string, number>();
  return entries.flatMap(({ line, values: { name = "" } }) => {
    const fault = faultOfName(name);
    if (fault) return [{ file, line, message: fault }];
    const firstLine = firstLines.get(name.toLowerCase());
    firstLines.set(name.toLowerCase(), firstLine ?? line);
    return firstLine
      ? [{ file, line, message: `the name "${name}" is already used on line ${firstLine}` }]
      : [];
  });
}

function faultOfName(name: string): string | undefined {
  if (!name) return "this item has no name";
  if (!isFileName(name)) {
    return `the name ${JSON.stringify(name)} cannot be a folder's: no slash or control character, and no leading ".", "-" or "~"`;
  }
  return /[\p{L}\p{N}]/u.test(name) ? undefined : `"${name}" is no name: it has no letter or digit`;
}
