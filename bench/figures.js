// Catch rates and scaling of `expect.figures`. Run with: node bench/figures.js
import { build } from "esbuild";
import { account, seeded, trial, trueNumbers } from "../test/support/figure-reports.js";

const { outputFiles } = await build({
  entryPoints: ["src/verdict/figures.ts"],
  bundle: true,
  format: "esm",
  write: false,
});
const { figureCheck, unsourcedFigures } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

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

const repeated = (piece) => (size) => piece.repeat(size / piece.length);
const SHAPES = {
  "ad data": (size) => account(seeded(1), Math.round(size / 100) * 10).source,
  digits: repeated("9"),
  zeros: (size) => `1${"0".repeat(size)}1`,
  "comma list": repeated("1,"),
  "spaced groups": repeated("123 "),
  dots: repeated("1."),
  letters: repeated("a"),
  hex: repeated("a1"),
  spaces: repeated(" "),
  dates: repeated("May 1 - "),
};

function time(text) {
  const start = performance.now();
  unsourcedFigures(text, [text]);
  return performance.now() - start;
}

console.table(
  Object.entries(SHAPES).map(([shape, make]) => {
    const [, small, large] = [200_000, 200_000, 2_000_000].map((size) => time(make(size)));
    return { shape, "time for 10 times the text": `${(large / small).toFixed(1)}x` };
  }),
);
