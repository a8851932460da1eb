const FIGURE = /\d+(?:\.\d+)?/g;

/** The numbers in `text` that no source holds. */
export function unsourcedFigures(text: string, sources: Iterable<string>): string[] {
  const known = new Set([...sources].flatMap((source) => source.match(FIGURE) ?? []).map(Number));
  return [...new Set(text.match(FIGURE))].filter((figure) => !known.has(Number(figure)));
}
