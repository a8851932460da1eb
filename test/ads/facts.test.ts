import { describe, expect, test } from "vitest";
import { fortnightBefore } from "../../src/ads/calendar.ts";
import { DAYS } from "./generate.js";
import { daily, factsFrom, GOOGLE, META } from "./support.ts";

const [PREVIOUS, CURRENT] = [DAYS.slice(0, 7), DAYS.slice(7)];
const steady = (days = DAYS, name = "A") => daily(META, `${name},10.00,1000,10,1`, days);
const rows = (row, days) => daily("", row, days).slice(1);

test.each([
  ["2027-01-04", "2026-12-28"],
  ["2027-01-10", "2026-12-28"],
  ["2027-01-03", "2026-12-21"],
])("the last full week before %s starts on %s", (day, from) => {
  expect(fortnightBefore(day).current.from).toBe(from);
});

test("ratios come from sums, and nothing is divided by zero", async () => {
  const { total, platforms, days, campaigns } = await factsFrom({
    "meta.csv": steady(),
    "google.csv": daily(GOOGLE, "B,EUR,0.00,0,0,0", PREVIOUS) + rows("B,EUR,30.00,9000,0,0", CURRENT),
  });
  expect(total.current).toMatchObject({ spend: 280, ctr: 0.001, cpc: 4, cpm: 4, cpa: 40, roas: null });
  expect(total.change).toMatchObject({ spend: 3, clicks: 0, value: null });
  expect(platforms.map(({ platform, current }) => `${platform} ${current.spend}`)).toEqual([
    "google 210",
    "meta 70",
  ]);
  expect(days[6]).toMatchObject({ date: "2027-01-03", current: { spend: 40 }, previous: { spend: 10 } });
  expect(campaigns[0]).toMatchObject({ current: { cpc: null, cpa: null }, change: { spend: null } });
});

test("names the movers and raises flags", async () => {
  const text =
    steady() +
    rows("Ended,50.00,9,1,1", PREVIOUS) +
    rows("Paused,4.00,9,1,1", DAYS.slice(0, 9)) +
    rows("New,20.00,9,1,", CURRENT);
  const { campaigns, movers } = await factsFrom({ "a.csv": text });
  expect(campaigns.map(({ ref, name, flags }) => [ref, name, ...flags].join(" "))).toEqual([
    "c1 New no_conversions started",
    "c2 A",
    "c3 Paused stopped",
    "c4 Ended stopped",
  ]);
  expect(movers).toEqual({ spend: ["c4", "c1", "c3"], conversions: ["c4", "c3"] });
});

test("conversions are provisional for a month", async () => {
  expect((await factsFrom({ "a.csv": steady() })).provisional).toBe(true);
  expect((await factsFrom({ "a.csv": steady() }, { now: new Date("2027-03-01") })).provisional).toBe(false);
});

describe("several exports", () => {
  const withId = (...lines) => daily(`${META},Campaign ID`, lines);

  test("a day that two hold counts once, from the later one", async () => {
    const files = {
      "new.csv": daily(META, "A,10.00,1000,10,2", DAYS.slice(5)),
      "old.csv": steady(DAYS.slice(0, 10)),
    };
    const { total } = await factsFrom({ ...files, "copy.csv": files["new.csv"] });
    expect(total).toMatchObject({
      current: { spend: 70, conversions: 14 },
      previous: { spend: 70, conversions: 9 },
    });
  });

  test("two accounts add up", async () => {
    const apart = await factsFrom({ "a.csv": steady(), "b.csv": daily(META, "B,3.00,9,1,1") });
    const namesakes = await factsFrom({
      "a.csv": withId("A,10.00,9,1,1,11"),
      "b.csv": withId("A,3.00,9,1,1,22"),
    });
    expect([apart.total.current.spend, namesakes.total.current.spend]).toEqual([91, 91]);
  });

  test("accounts that the exports name add up, even with namesakes that spend alike", async () => {
    const of = (row) => daily(`${META},Account name`, row);
    const { total } = await factsFrom({
      "a.csv": of("Brand,10.00,90,1,1,North"),
      "b.csv": of("Brand,10.50,99,1,1,South"),
    });
    expect(total.current.spend).toBe(143.5);
  });

  test("a conversion that a later export takes back is gone", async () => {
    const later = steady(DAYS.filter((day) => day !== "2026-12-30"));
    const { total } = await factsFrom({ "old.csv": `${later}2026-12-30,A,0,0,0,5`, "new.csv": later });
    expect(total.current.conversions).toBe(6);
  });

  test("a whole export beside two filtered ones counts once", async () => {
    const [a, b] = ["A,10.00,9,1,1,11", "B,3.00,9,1,1,22"];
    const { total } = await factsFrom({ "all.csv": withId(a, b), "a.csv": withId(a), "b.csv": withId(b) });
    expect(total.current.spend).toBe(91);
  });

  test("an id follows a campaign through a change of name", async () => {
    const { campaigns } = await factsFrom({
      "a.csv": withId("Old,1.00,9,1,1,11"),
      "b.csv": withId("New,1.00,9,1,1,11"),
    });
    expect(campaigns).toMatchObject([{ name: "New", current: { spend: 7 } }]);
  });

  test("ids that a spreadsheet rounded do not join campaigns", async () => {
    const { campaigns } = await factsFrom({
      "a.csv": withId("A,1.00,9,1,1,1.20253E+17", "B,1.00,9,1,1,1.20253E+17"),
    });
    expect(campaigns).toHaveLength(2);
  });

  test.each([
    [steady(DAYS, "Renamed"), "the same spend under other names"],
    [daily(META, "A,3.00,9,1,1"), "different spend for the same campaigns"],
    [steady().replace("Purchases", "Leads"), "count different things on Meta"],
    [steady().replace("Campaign name", "Ad name"), "count different things on Meta"],
    [daily(GOOGLE, "B,USD,1.00,9,1,1"), "Mixed currencies"],
    [daily("Day,Campaign,Cost", "B,1.00"), "b.csv does not name its currency"],
    [daily(META, "Other account,3.00,9,1,1", PREVIOUS), "The Meta export does not cover"],
    [daily(GOOGLE, "B,EUR,1.00,9,1,1", ["2026-10-01"]), "The Google Ads export does not cover"],
  ])("stops at a second export that does not fit (%#)", async (second, cause) => {
    await expect(factsFrom({ "a.csv": steady(), "b.csv": second })).rejects.toThrow(cause);
  });

  test("stops at a campaign that may have been renamed", async () => {
    const files = {
      "a.csv": steady() + rows("Old,1.00,9,1,1", DAYS),
      "b.csv": steady() + rows("New,1.00,9,1,1", DAYS),
    };
    await expect(factsFrom(files)).rejects.toThrow("one renamed campaign, or two?");
  });
});

describe("coverage", () => {
  const untilFriday = steady(DAYS.slice(0, 12));

  test("a day without delivery is not missing data", async () => {
    for (const files of [
      { "a.csv": steady(DAYS.filter((day) => day !== "2026-12-30" && day !== "2026-12-31")) },
      { "a.csv": `"December 21, 2026 - January 3, 2027"\n${untilFriday}` },
      { "a-2026-12-21-2027-01-03.csv": untilFriday },
    ]) {
      expect((await factsFrom(files)).total.current.spend).toBe(50);
    }
  });

  test("an export that ends early, or leaves a gap, stops the report", async () => {
    await expect(factsFrom({ "a.csv": untilFriday })).rejects.toThrow("it lacks 2027-01-02, 2027-01-03");
    const files = { "a.csv": steady(DAYS.slice(0, 9)), "b.csv": steady(DAYS.slice(10)) };
    await expect(factsFrom(files)).rejects.toThrow("it lacks 2026-12-30 ");
  });

  test("an export saved on Sunday does not hold all of Sunday", async () => {
    const savedAt = new Date("2027-01-03T15:00Z");
    await expect(factsFrom({ "a.csv": steady() }, { savedAt })).rejects.toThrow("it lacks 2027-01-03");
  });

  test("a previous week that is partly covered is unknown", async () => {
    const { total, campaigns } = await factsFrom({ "a.csv": steady(DAYS.slice(3)) });
    expect(total).toMatchObject({
      current: { spend: 70 },
      previous: { spend: null },
      change: { spend: null },
    });
    expect(campaigns[0].flags).toEqual([]);
  });

  test("the week has to have ended in the account's zone", async () => {
    const at = (timezone) =>
      factsFrom({ "a.csv": steady() }, { now: new Date("2027-01-04T06:00Z"), timezone });
    await expect(at("America/Los_Angeles")).rejects.toThrow("has not ended in America/Los_Angeles");
    expect((await at("Europe/Paris")).timezones).toEqual(["Europe/Paris"]);
  });
});
