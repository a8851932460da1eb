// A row of the table: { measure, ours, baseline, ratio, target, met }.

/** Ours beside a baseline from the same run. The target is for the ratio. */
export function beside(measure, [ours, baseline], target) {
  const ratio = ours / baseline;
  return { measure, ours, baseline, ratio, target: `${target.words} times`, met: target.holds(ratio) };
}

/** A figure whose target is fixed. */
export function alone(measure, ours, target) {
  return { measure, ours, target: target.words, met: target.holds(ours) };
}

export const atMost = (limit) => ({ words: `at most ${limit}`, holds: (value) => value <= limit });
export const atLeast = (limit) => ({ words: `at least ${limit}`, holds: (value) => value >= limit });

/** In Markdown, ready for docs/performance.md. */
export function formatTable(rows) {
  const lines = rows.map(({ measure, ours, baseline, ratio, target, met }) => [
    measure,
    formatNumber(ours),
    formatNumber(baseline),
    ratio?.toFixed(2) ?? "",
    target,
    met ? "yes" : "**no**",
  ]);
  const headings = ["Measure", "runleash", "Baseline", "Ratio", "Target", "Met"];
  const widths = headings.map((_, column) =>
    Math.max(...[headings, ...lines].map((line) => line[column].length)),
  );
  return [headings, widths.map((width) => "-".repeat(width)), ...lines]
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

function formatNumber(value) {
  const digits = Math.abs(value) < 100 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 };
  return value?.toLocaleString("en-US", digits) ?? "";
}
