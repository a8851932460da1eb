// The catch rates of `expect.figures` in docs/figures.md. Run with: node tools/figure-catch-rates.js
import { importSource } from "../bench/support/source.js";
import { trial } from "../test/support/figure-reports.js";

const { figureCheck } = await importSource("verdict/figures.ts");

const percent = (share) => `${(share * 100).toFixed(1)}%`;

console.table(
  [10, 100, 1000, 100_000].map((size) => {
    const accounts = size > 1000 ? 20 : 500;
    const { falselyRejected, caught, caughtOfUnsourced } = trial(figureCheck, {
      size,
      accounts,
      reports: 10_000 / accounts,
      seed: 1,
    });
    return {
      "source numbers": size,
      "false rejections": falselyRejected.length,
      "caught, all": percent(caught()),
      "of those in no source": percent(caughtOfUnsourced),
      "1-2 digits": percent(caught(0, 2)),
      "3 digits": percent(caught(3, 3)),
      "4 digits": percent(caught(4, 4)),
      "5 or more": percent(caught(5)),
    };
  }),
);
