import fc from "fast-check";
import { expect, test } from "vitest";
import { figureCheck, unsourcedFigures } from "../../src/verdict/figures.ts";
import { trial } from "../support/figure-reports.js";

test.each([
  ["$1,234.56", '{"spend":"1234.56"}'],
  ["1 234,56 € et 1\u202f235 €", "1234.56"],
  ["1234.56 and 1.234,56", "spend;1\u00a0234,56"],
  ["1.2k, 1,200, about 1,000 and 1,2 k€", "1234.56"],
  ["3.5 million, 3,5 M€ and 3m", "3456789"],
  ["2.67 or 2.68", "2.675"],
  ["over 12,000 and nearly $13k", "12700"],
  ["près de 13 000 et plus de 12 000", "12300"],
  ["3.4%, 3,42 % and 3 percent", "0.0342"],
  ["from 3.1 to 3.4%, up 0.3 pp, on 1.2–1.5M views", "0.031 0.034 0.003 1200000 1500000"],
  ["| CTR (%) |\n| 3.42 |", "0.0342"],
  ["0.125 and 12.5%", "12.5%"],
  ["down 12% and .5", "-0.12 0.5"],
  ["0.00000015 and 2e6", "1.5e-7 2000000"],
  ["345 and 12 and 6.5", "a,b,c\n12,345,6.5"],
  ["234 and 1", "[1,234]"],
  ["12,345", 'name,clicks\nBrand,"12,345"'],
  ["un taux de 1,234", "1.2341"],
  ["our top 12 345 times", "12 and 345"],
  ["1,234 and 77", String.raw`"1\u00a0234\n77"`],
  ["7 days, 5 minutes", "last_7d, timeout 5m"],
  ["the 2026 plan", "2026-03-04T10:20:30Z"],
  ['{"sizes":[12,345]}', "345 or 12"],
])("%j is sourced by %j", (text, source) => {
  expect(unsourcedFigures(text, [source])).toEqual([]);
});

test.each([
  "2027-01-04, 2027-01-04T07:00:00+01:00, 04/01/2027, 1/4/27, 4.1.2027, 28/12 and 2027-01",
  "January 4, 2027; Jan. 4–10, 2027; 4th of January; 4 Jan 2027; March 2026; the 21st",
  "du 1er au 7 février 2027, lundi 4 janv. 2027, semaine 12, à 7h30 ou à 14 h",
  "at 07:00, 7:15 pm or 9am UTC+2, in 2026, Q3 2026, week 53",
  "1. First\n  2) Second\n**3.** Third\n## 4. Fourth\n### 4.2 Details\nA note[^7]",
  "| 1 | a |\n| 2 | b |\n| 3 | c |",
  String.raw`{"body": "Steps:\n1. Look\n2. Fix"}`,
  "v2.1, 10.2.33, B2B, 3f9a7c1, act_1234 and https://example.com/issues/77",
])("%j holds no figure", (text) => {
  expect(unsourcedFigures(text, [])).toEqual([]);
});

test.each([
  ["a total of 300", "100 and 200", "300"],
  ["$1,234.65", "1234.56", "1,234.65"],
  ["$234.56", "$1,234.56", "234.56"],
  ["1,200.00", "1234", "1,200.00"],
  ["1,000", "700", "1,000"],
  ["12k", "12", "12k"],
  ["1.3M", "1234567", "1.3M"],
  ["34", "0.34", "34"],
  ["over 13,000", "12300", "13,000"],
  ["12 345 €", "12 and 345", "12 345"],
  ["1,234 at 2.5", "1.234 2.5", "1,234"],
  ["4 purchases", "2027-01-04", "4"],
  ["446 clicks", "550e8400-e29b-41d4-a716-446655440000", "446"],
  ["in May 25% left", "", "25%"],
  ["12 may leave", "", "12"],
  ["1. Sold 17", "", "17"],
  ["| 1 | a |\n| 7 | b |", "", "7"],
  ["USD120", "", "120"],
  ["took 250ms", "", "250"],
  ['{"ids": [17]}', "", "17"],
  ["Total:\n250.", "", "250"],
])("%j is not sourced by %j", (text, source, figure) => {
  expect(unsourcedFigures(text, [source])).toEqual([figure]);
});

test("among 1,000 source numbers, no true report is rejected and 95% of figures altered into no source's are caught", () => {
  const { falselyRejected, caughtOfUnsourced } = trial(figureCheck, {
    size: 1000,
    accounts: 50,
    reports: 40,
    seed: 7,
  });
  expect(falselyRejected).toEqual([]);
  expect(caughtOfUnsourced).toBeGreaterThan(0.95);
});

test("among 10, where little is sourced by chance, no true report is rejected either", () => {
  const { falselyRejected, caught } = trial(figureCheck, { size: 10, accounts: 500, reports: 2, seed: 7 });
  expect(falselyRejected).toEqual([]);
  expect(caught()).toBeGreaterThan(0.95);
});

test("any text is a source for itself", () => {
  const unit = fc.constantFrom(
    ..."0011259,,..  \u00a0%-:/|\n$kMe[a",
    "000",
    "May ",
    "2027",
    "-01-04",
    "over ",
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 14 }), (text) => {
      expect(unsourcedFigures(text, [text])).toEqual([]);
    }),
    { seed: 1, numRuns: 5000 },
  );
});
