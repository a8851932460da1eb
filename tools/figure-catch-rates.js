// The catch rates of `expect.figures` in docs/figures.md. Run with: node tools/figure-catch-rates.js
import { importSource } from "../bench/support/source.js";
import { trial, trueNumbers } from "../test/support/figure-reports.js";

const { figureCheck } = await importSource("verdict/figures.ts");

const percent = (share) => `${(share * 100).toFixed(1)}%`;

/** These no check of numbers alone can catch without also rejecting a true report. */
function shareTrue(alterations) {
  let [lastRows, numbers] = [];
  const innocent = alterations.filter(({ rows, number }) => {
    if (rows !== lastRows) [lastRows, numbers] = [rows, trueNumbers(rows)];
    return numbers.has(number);
  });
  return innocent.length / alterations.length;
}

console.table(
  [10, 100, 1000, 100_000].map((size) => {
    const accounts = size > 1000 ? 20 : 500;
    const { falselyRejected, caught, alterations } = trial(figureCheck, {
      size,
      accounts,
      reports: 10_000 / accounts,
      seed: 1,
    });
    return {
      "source numbers": size,
      "false rejections": falselyRejected.length,
      "caught, all": percent(caught()),
      "altered into a true number": size === 1000 ? percent(shareTrue(alterations)) : "",
      "1-2 digits": percent(caught(0, 2)),
      "3 digits": percent(caught(3, 3)),
      "4 digits": percent(caught(4, 4)),
      "5 or more": percent(caught(5)),
    };
  }),
);
