import { UsageError } from "../errors.ts";

const MISTAKES: [RegExp, string][] = [
  [/^$/, "is empty"],
  [/^!/, "starts with !. Put what is to be left out under `ignore`"],
  [/^~(\/|$)|\$\{?[A-Z_]{2}/, "needs a shell to expand it. Write the full path"],
  [/\\/, "has a backslash. Separate folders with /"],
  [/\||[!@]\(/, "is not a plain glob. Write alternatives as *.{md,txt}"],
  [/\*[^{}]*,\s*\S*\*[^{}]*$/, "looks like several patterns. Write them as a list"],
  [/\{[^}]*\//, "has a / between braces. Write one pattern for each folder"],
  [/\{[^}]*,\s/, "has a space after a comma between braces, which would be part of the name"],
  [/\{[^}]*$|\[[^\]]*$/, "has a bracket that is never closed"],
  [/[^/]\*\*|\*\*[^/]/, "has ** inside a name. Write it as a folder, as in inbox/**/*.md"],
  [/[*?[{].*\/\.\.(\/|$)/, "has .. after a wildcard"],
];

/** Refuses the patterns that would quietly match nothing, or not what their writer meant. */
export function checkPattern(pattern: string): void {
  const [, mistake] = MISTAKES.find(([shape]) => shape.test(pattern)) ?? [];
  if (mistake) throw new UsageError(`"${pattern}" ${mistake}.`);
  const ranges = [...pattern.matchAll(/\[[^\]]*?(.)-([^\]])/g)];
  if (ranges.some(([, from = "", to = ""]) => from > to)) {
    throw new UsageError(`"${pattern}" has a range that runs backwards. For a bracket in a name, write ?.`);
  }
}
