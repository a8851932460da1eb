import { UsageError } from "../errors.ts";
import { suggest } from "./suggest.ts";

/** What `{{name}}` stands for, by name: `job`, `item.email`, `out`... */
export type Values = Readonly<Record<string, string>>;

/** One entry of a `for_each` list. Every item has every key of its list, if only as "". */
export type Item = Values & { readonly name: string };

const PLACEHOLDER = /(\\?)\{\{ {0,3}([A-Za-z_][\w.-]{0,99})((?<=\bitem\.[\w.-]+)\?)? {0,3}\}\}/g;

/** `{{item.KEY?}}` is optional: it is empty when no item has the key. */
export function placeholdersIn(template: string): { name: string; offset: number; optional: boolean }[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(
    ({ 1: escaped, 2: name = "", 3: mark, index: offset }) =>
      escaped ? [] : [{ name, offset, optional: Boolean(mark) }],
  );
}

export function unknownPlaceholder(name: string, known: readonly string[]): string {
  return `{{${name}}} has no value here. ${suggest(name, known)} Write \\{{${name}}} for the text itself.`;
}

/** Fills in one pass, so a value that looks like a placeholder stays text. */
export function fill(template: string, values: Values): string {
  return template.replace(PLACEHOLDER, (written, escaped: string, name: string, optional?: string) => {
    if (escaped) return written.slice(1);
    if (!optional && !Object.hasOwn(values, name))
      throw new UsageError(unknownPlaceholder(name, Object.keys(values)));
    return values[name] ?? "";
  });
}

/** A placeholder that has no value yet stays as written. */
export function fillKnown(template: string, values: Values): string {
  const unfilled = placeholdersIn(template).map(({ name }) => [name, `{{${name}}}`]);
  return fill(template, { ...Object.fromEntries(unfilled), ...values });
}

/** For recipients and secrets' names, where an empty value would point at someone else's. */
export function fillRequired(template: string, values: Values): string {
  const empty = placeholdersIn(template).find(
    ({ name, optional }) => values[name] === "" || (optional && !values[name]),
  );
  if (empty)
    throw new UsageError(
      `{{${empty.name}}} is empty for ${values["item.name"]}. Fill it in, in the for_each list.`,
    );
  return fill(template, values);
}

/** For paths: an item's value is one file or folder name, and cannot lead anywhere else. */
export function fillPath(template: string, values: Values): string {
  for (const { name } of placeholdersIn(template)) {
    const value = values[name];
    if (name.startsWith("item.") && value && !isFileName(value)) {
      throw new UsageError(`{{${name}}} is "${value}", which cannot be part of the path "${template}".`);
    }
  }
  return fillRequired(template, values);
}

export function isFileName(value: string): boolean {
  return !/[/\\\p{Cc}]|^[.~-]/u.test(value) && Buffer.byteLength(value) <= 200;
}

export function itemValues(item: Item | undefined): Values {
  return Object.fromEntries(Object.entries(item ?? {}).map(([key, value]) => [`item.${key}`, value]));
}
