import { UsageError } from "../errors.ts";

/** Replaces each named directive's line with one line for each of its values. */
export function withDirectives(unit: string, directives: Record<string, string[]>): string {
  return unit.replace(/^(\w+)=.*\n/gm, (line, name: string) => {
    return directives[name]?.map((value) => `${name}=${value}\n`).join("") ?? line;
  });
}

/** For a directive that takes its whole line as one value. */
export function literal(text: string): string {
  if (/\p{Cc}|[\\\s]$/u.test(text)) throw new UsageError(`A unit file cannot hold ${JSON.stringify(text)}.`);
  return text.replaceAll("%", "%%");
}

/** For a directive that takes a list of words. */
export function word(text: string): string {
  return /^[\w@:=+,./-]+$/.test(text) ? text : `"${literal(text).replace(/["\\]/g, "\\$&")}"`;
}

/** A directive's values across a unit and its drop-ins, as written. An empty one drops those before it. */
export function valuesOf(unit: string, name: string): string[] {
  const lines = unit.replaceAll("\\\n", " ").matchAll(new RegExp(`^[ \\t]*${name}[ \\t]*=(.*)$`, "gm"));
  const values = [...lines].map(([, value = ""]) => value.trim().replaceAll("%%", "%"));
  return values.slice(values.lastIndexOf("") + 1);
}

export function wordsOf(unit: string, name: string): string[] {
  return valuesOf(unit, name)
    .flatMap((value) => value.match(/(?:"(?:[^"\\]|\\.)*"|[^\s"])+/g) ?? [])
    .map((written) => written.replace(/\\(.)|"/g, "$1"));
}
