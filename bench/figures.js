// How the time of `expect.figures` grows with the text, for ad data and for shapes that trouble a parser.
import { account, seeded } from "../test/support/figure-reports.js";
import { atMost, beside } from "./support/rows.js";
import { importSource } from "./support/source.js";
import { inTurns, timed } from "./support/timing.js";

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

export async function measure() {
  const { unsourcedFigures } = await importSource("verdict/figures.ts");
  const rows = [];
  for (const [shape, make] of Object.entries(SHAPES)) {
    const texts = [2_000_000, 200_000].map(make);
    const times = await inTurns(texts, 3, (text) => timed(() => unsourcedFigures(text, [text])));
    rows.push(beside(`\`expect.figures\`, 2 MB against 0.2: ${shape}, ms`, times, atMost(15)));
  }
  return rows;
}
