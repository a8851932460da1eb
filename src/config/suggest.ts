import { closest, distance } from "fastest-levenshtein";

/** The end of an error message: the nearest valid name, or all of them when none is near. */
export function suggest(found: string, valid: readonly string[]): string {
  if (valid.length === 0) return "There are none.";
  return guess(found, valid) ?? listing(valid);
}

/** For a short list of kinds, where the nearest can be near by chance, as http is to smtp. */
export function suggestAndList(found: string, valid: readonly string[]): string {
  return [guess(found, valid), listing(valid)].filter(Boolean).join(" ");
}

function guess(found: string, valid: readonly string[]): string | undefined {
  const lowered = valid.map((name) => name.toLowerCase());
  const nearest = closest(found.toLowerCase(), lowered);
  const isNear = found !== "" && distance(found.toLowerCase(), nearest) <= Math.max(2, nearest.length / 3);
  return isNear ? `Did you mean "${valid[lowered.indexOf(nearest)]}"?` : undefined;
}

function listing(valid: readonly string[]): string {
  return `Choose from: ${valid.join(", ")}.`;
}
