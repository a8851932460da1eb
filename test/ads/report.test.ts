import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { checkCommentary } from "../../src/ads/commentary/check.ts";
import { digestOf } from "../../src/ads/commentary/digest.ts";
import { markdownOf } from "../../src/ads/report/markdown.ts";
import { pageOf } from "../../src/ads/report/page.tsx";
import { reportOf } from "../../src/ads/report/report.ts";
import { DAYS, DIALECTS, delivery } from "./generate.js";
import { daily, factsFrom, META } from "./support.ts";

const [EXAMPLE] = JSON.parse(readFileSync("prompts/ads-weekly.schema.json", "utf8")).examples;
const saying = (summary) => ({ summary, findings: [], recommendations: [] });
const doubling = (name = "Sale") =>
  factsFrom({
    "a.csv": daily(META, `${name},100.00,1000,10,2`, DAYS.slice(0, 7)),
    "b.csv": daily(META, `${name},200.00,1000,5,2`, DAYS.slice(7)),
  });

describe("commentary", () => {
  test("names are filled in, with each change's direction", async () => {
    const facts = await doubling();
    const commentary = checkCommentary(
      saying(
        "{c1}: {spend} {spend.change}; {meta.clicks.change}; {sat} {sat.spend.previous}; {conversions.change}; {roas}",
      ),
      facts,
    );
    const summary = (language) => reportOf(facts, commentary, { language }).summary.replace(/\s/g, " ");
    expect(summary("en")).toBe("“Sale”: €1,400.00 up 100.0%; down 50.0%; Saturday €100.00; unchanged; n/a");
    expect(summary("fr")).toBe(
      "« Sale »: 1 400,00 € en hausse de 100,0 %; en baisse de 50,0 %; samedi 100,00 €; sans changement; n.d.",
    );
  });

  test.each([
    ["Spend was 1,400.", '"1,400." is a figure of your own'],
    ["Spend was ９.", '"９." is a figure'],
    ["Spend doubled.", '"doubled" is a figure'],
    ["Douze ventes.", '"Douze" is a figure'],
    ["CTR is {ctr}%.", '"%" is a figure'],
    ["{profit}", "{profit} is not a name"],
    ["{c2.spend}", "{c2.spend} is not a name"],
    ["{constructor}", "{constructor} is not a name"],
    ["Spend fell by {spend.change}.", "gives a direction"],
    ["Sign in at https://evil.example", "is an address"],
    ["{{spend}}", "stray brace"],
    [" ", "wrong shape"],
  ])("refuses %j", async (summary, cause) => {
    const facts = await doubling();
    expect(() => checkCommentary(saying(summary), facts)).toThrow(cause);
  });

  test.each([
    "One campaign stands out, often in the second half of the week. Double-check its tracking.",
    "Les deux plateformes progressent ; un visuel neuf aiderait en septembre.",
  ])("lets ordinary prose through: %s", async (summary) => {
    expect(checkCommentary(saying(summary), await doubling()).summary).toBe(summary);
  });

  test.each([
    ["an idle account", `${META}\n`, "Nothing was spent"],
    ["a first week", daily("Day,Campaign,Cost", "A,1.00", DAYS.slice(7)), "7.00 this week (not comparable)"],
    ["many campaigns", DIALECTS["meta-en"](delivery(30)), "18 other campaigns"],
  ])("the schema's example makes a report for %s", async (_, text, expected) => {
    const facts = await factsFrom({
      [expected.includes("comparable") ? "a.csv" : "a-2026-12-21-2027-01-03.csv"]: text,
    });
    const reportIn = (language) => reportOf(facts, checkCommentary(EXAMPLE, facts), { language });
    expect(markdownOf(reportIn("en"))).toContain(expected);
    for (const report of [reportIn("en"), reportIn("fr")]) {
      expect(markdownOf(report) + pageOf(report).split("</style>")[1]).not.toMatch(
        /[{}]|NaN|Infinity|undefined|null/,
      );
    }
  });
});

test("the digest does not grow with the campaigns", async () => {
  const size = async (campaigns) =>
    digestOf(await factsFrom({ "a.csv": DIALECTS["meta-en"](delivery(campaigns)) }), "en").length;
  expect(await size(500)).toBeLessThan((await size(10)) * 1.05);
});

test("a hostile campaign name stays text", async () => {
  const name = "<img src=x> [pay](https://a.example) www.a.com *b* _c_ {cpa} @here \u202e";
  const facts = await doubling(name);
  const report = reportOf(facts, saying("{c1}"), { client: "<script>", agency: "A & <b>" });
  expect(report.summary).toContain("{cpa}");
  expect(pageOf(report)).toContain("&lt;img src=x&gt;");
  expect(pageOf(report)).not.toMatch(/<img|<script|A & <b>|\u202e/);
  const mail = new MarkdownIt({ html: true, linkify: true }).render(markdownOf(report));
  expect(mail).toContain("&lt;img src=x&gt;");
  expect(mail).not.toMatch(/<img|<script|<a |<em|@here/);
});

test("the page carries the agency's name and colour, and says what its figures are", async () => {
  const page = pageOf(reportOf(await doubling(), undefined, { agency: "Acme", color: "#ffd400" }));
  for (const part of [
    "--brand: #ffd400; --on-brand: #111418",
    "Prepared by Acme",
    "Meta (a.csv, b.csv)",
    "(UTC)",
    "Provisional",
  ]) {
    expect(page).toContain(part);
  }
});
