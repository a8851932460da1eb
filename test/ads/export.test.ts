import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dayReadings, periodIn } from "../../src/ads/export/dates.ts";
import { exportTable, readExport } from "../../src/ads/export/read.ts";
import { factsOf } from "../../src/ads/facts.ts";
import { Refusal, UsageError } from "../../src/errors.ts";
import { DAYS, DIALECTS, delivery, expectedTotals } from "./generate.js";
import { daily, FORTNIGHT, factsFrom, GOOGLE, META, MONDAY } from "./support.ts";

const totalOf = (bytes) => {
  const source = readExport(
    { path: "a.csv", table: exportTable(bytes), savedAt: MONDAY },
    { fortnight: FORTNIGHT, timezone: "UTC" },
  );
  return factsOf([source], FORTNIGHT, undefined, MONDAY).total;
};
const current = async (text, options = {}) => (await factsFrom({ "a.csv": text }, options)).total.current;

describe.each(Object.entries(DIALECTS))("%s", (_, write) => {
  test("totals agree to the cent with an independent sum", () => {
    const property = fc.property(
      fc.integer({ min: 1, max: 12 }),
      fc.integer({ min: 1, max: 1e9 }),
      (campaigns, seed) => {
        const rows = delivery(campaigns, seed);
        expect(totalOf(write(rows))).toMatchObject(expectedTotals(rows));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test("a damaged file is refused with a message, or gives finite figures", () => {
    const intact = write(delivery(1));
    const damage = fc.array(
      fc.tuple(fc.nat(intact.length - 1), fc.constantFrom(...Buffer.from('",;\t\n\0-.09 e\xff', "latin1"))),
      { minLength: 1, maxLength: 3 },
    );
    const property = fc.property(damage, (edits) => {
      const bytes = Buffer.from(intact);
      for (const [at, byte] of edits) bytes[at] = byte;
      try {
        const figures = Object.values(totalOf(bytes)).flatMap((each) => Object.values(each));
        return figures.every((figure) => figure === null || Number.isFinite(figure));
      } catch (error) {
        return error instanceof UsageError || error instanceof Refusal;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("numbers", () => {
  test.each([
    ["0.10", 0.7],
    ['"1,234.56"', 8641.92],
    ['"1.234,56"', 8641.92],
    ['"1\u202f234,56 €"', 8641.92],
    ["1'234.56", 8641.92],
    ['"1,23,456.00"', 864192],
    ["€12.300000000000001", 86.1],
    ["0.125", 0.875],
  ])("seven times %s is %d", async (cell, spend) => {
    expect(await current(daily(META, `A,${cell},10,1,1`))).toMatchObject({ spend });
  });

  test("a later row settles what 1,234 means", async () => {
    expect(await current(daily(META, ['A,"1,234",9,1,1', "B,0.50,9,1,1"]))).toMatchObject({ spend: 8641.5 });
    expect(await current(daily(META, ['A,"1,234",9,1,1', 'B,"0,50",9,1,1']))).toMatchObject({
      spend: 12.138,
    });
  });

  test("a blank is none, but a column without a value, or a withheld count, is unknown", async () => {
    const figures = await current(daily(GOOGLE, ["A,EUR,5.00,100, --, --", "B,EUR,5.00,< 10,2, --"]));
    expect(figures).toMatchObject({
      clicks: 14,
      conversions: null,
      impressions: null,
      value: null,
      cpa: null,
      cpc: 5,
    });
  });
});

describe("dates", () => {
  test.each([
    "2026/12/28",
    "20261228",
    "2026-12-28 00:00:00",
    "Mon, Dec 28, 2026",
    "lun. 28 déc. 2026",
    "28-Dec-26",
  ])("%s has one reading", (cell) => expect(dayReadings(cell)).toEqual(["2026-12-28", "2026-12-28"]));

  test("other rows settle the order of day and month", async () => {
    const monthFirst = DAYS.map(
      (day) => `${Number(day.slice(5, 7))}/${Number(day.slice(8))}/${day.slice(0, 4)}`,
    );
    expect(await current(daily(META, "A,1.00,9,1,1", monthFirst.toReversed()))).toMatchObject({ spend: 7 });
  });

  test("so does the period in a title", async () => {
    const text = daily(META, "A,1.00,9,1,1", ["02/01/2027", "03/01/2027"]);
    expect(await current(`21 déc. 2026 - 3 janv. 2027\n${text}`)).toMatchObject({ spend: 2 });
  });

  test.each([
    "Shop-Campaigns-Dec-21-2026-Jan-3-2027.csv",
    "Shop 21-déc-2026-3-janv-2027.csv",
    "meta_2026-12-21_2027-01-03.csv",
    "21/12/2026 - 03/01/2027",
  ])("finds the period in %s", (text) =>
    expect(periodIn(text)).toEqual({ from: "2026-12-21", to: "2027-01-03" }),
  );
});

test("totals are left out, but not a campaign that is called like one", async () => {
  const rows = ["Total Wine", "Total: Energy", "Total: Account", "Total: App"].map(
    (name, index) => `${name},EUR,1.00,${9 + index},1,1`,
  );
  const { campaigns } = await factsFrom({
    "a.csv": `${daily(GOOGLE, rows)},Total,EUR,28.00,9,1,1\nSource: Google Ads\n`,
  });
  expect(campaigns.map(({ name }) => name)).toEqual(["Total Wine", "Total: Energy"]);
});

describe("rows that are labelled like totals", () => {
  const PIVOT = "Day,Campaign name,Ad set name,Ad name,Amount spent (EUR),Impressions";
  const ADS = ["A,x,1,1.00,10", "A,y,2,2.00,30"];

  test.each([
    ["Total,,,3.00,40"],
    ["Total: Ad groups,,,3.01,40"],
    [",,,3.00,40"],
    ["A,,,3.00,40"],
    ["All,All,All,3.00,40", "A,All,All,3.00,40", "A,x,All,1.00,10", "A,y,All,2.00,30"],
  ])("%s is left out when it repeats the others", async (...totals) => {
    expect(await current(daily(PIVOT, [...totals, ...ADS]))).toMatchObject({ spend: 21, impressions: 280 });
  });

  test.each(["Total,z,3", "Total: Holiday campaigns,z,3", "A,All,3", "B,,"])(
    "%s counts when it does not",
    async (labels) => {
      expect(await current(daily(PIVOT, [...ADS, `${labels},3.00,55`]))).toMatchObject({ spend: 42 });
    },
  );

  test("a summary that names the number of its rows is left out", async () => {
    expect(await current(`${daily(PIVOT, ADS)},Total of 2 results,,,42.00,560`)).toMatchObject({ spend: 21 });
  });
});

test("ad sets add up to their campaign, whatever spaces its name has", async () => {
  const { campaigns } = await factsFrom({
    "a.csv": daily(META, ["Sale FR,1.00,9,1,1", "Sale\u00a0FR,2.00,9,1,1"]),
  });
  expect(campaigns).toMatchObject([{ name: "Sale FR", current: { spend: 21 } }]);
});

describe("conversions on Meta", () => {
  const RESULTS = "Day,Campaign name,Amount spent (EUR),Results,Result indicator";

  test("results count only when they are one kind of conversion", async () => {
    const conversions = async (...rows) => (await current(daily(RESULTS, rows))).conversions;
    expect(await conversions("A,1.00,2,actions:lead", "B,1.00,3,actions:lead")).toBe(35);
    expect(await conversions("A,1.00,2,actions:lead", "B,1.00,3,actions:purchase")).toBeNull();
    expect(await conversions("A,1.00,5000,reach")).toBeNull();
    expect(await conversions("A,1.00,50,actions:like")).toBeNull();
  });

  test("the client chooses the column", async () => {
    const text = daily(`${META},Leads,Purchases conversion value`, "A,1.00,9,1,1,4,50.00");
    expect(await current(text)).toMatchObject({ conversions: 7, value: 350 });
    expect(await current(text, { conversion: "Leads" })).toMatchObject({ conversions: 28, value: null });
    await expect(current(text, { conversion: "Calls" })).rejects.toThrow(
      'no column for the conversion "Calls"',
    );
  });
});

test.each([
  [daily(META, 'A,"1,234",9,1,1'), 'a.csv: line 2: the number "1,234" is ambiguous'],
  [daily(META, ["A,1.50,9,1,1", 'B,"1,50",9,1,1']), 'line 3: "1,50" is not written like'],
  [daily(META, "A,1.2E+3,9,1,1"), '"1.2E+3" is not a plain number'],
  [daily(META, "A,1.00,9,1,1", ["01/02/2027", "01/03/2027"]), 'the date "01/02/2027" is ambiguous'],
  [daily(META, "A,1.00,9,1,1", ["2027-02-31"]), '"2027-02-31" is not a plain date'],
  [daily(META, "A,,9,1,1"), "spend is missing"],
  [daily(META, ",1.00,9,1,1"), "2026-12-21 has no campaign, and is not that day's total"],
  [`${daily(META, "A,1.00,9,1,1")}2027-01-03,B,1`, "line 16: the row ends early"],
  [daily(META, "A,1.00,9,1,1").repeat(2), "line 16: a second header"],
  [daily(META, "A,$1.00,9,1,1"), "mixes currencies (EUR, $)"],
  [daily(GOOGLE, ["A,EUR,1.00,9,1,1", "B,USD,1.00,9,1,1"]), "mixes currencies (EUR, USD)"],
  ["Campaign,Cost\nA,1.00\n", "no Day column"],
  [
    "Reporting starts,Reporting ends,Campaign name,Amount spent (EUR)\n2026-12-21,2027-01-03,A,5\n",
    "not for a single day",
  ],
  ["Day,Campaign,Cost / conv.\n", "Is it an ads export?"],
])("refuses what it cannot be sure of (%#)", async (text, cause) => {
  await expect(current(text)).rejects.toThrow(cause);
});

test("a workbook in the folder is refused rather than passed over", async () => {
  const files = { "a.csv": daily(META, "A,1.00,9,1,1"), "README.md": "Notes", "google.xlsx": "PK" };
  await expect(factsFrom(files)).rejects.toThrow("google.xlsx: only CSV is read");
});
