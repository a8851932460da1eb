import type { Commentary } from "../commentary/check.ts";
import { fill, namesOf } from "../commentary/names.ts";
import { type Facts, LISTED_CAMPAIGNS } from "../facts.ts";
import { type Comparison, METRICS, type Metric } from "../figures.ts";
import type { Language } from "../options.ts";
import { PLATFORMS } from "../source.ts";
import { type Format, formatFor, isFlat, plain } from "./format.ts";
import { notesOf } from "./notes.ts";

export interface Presentation {
  language?: Language;
  client?: string;
  agency?: string;
  color?: string;
}

/** What the page and the Markdown both show, already in words. Neither computes anything. */
export type Report = ReturnType<typeof reportOf>;
export type Cell = ReturnType<typeof cellOf>;
export type Table = ReturnType<typeof tablesOf>[number];
export type Chart = ReturnType<typeof chartOf>;

const DEFAULT_COLOR = "#1f5f8b";
const BY_IMPORTANCE: Metric[] = [
  "spend",
  "conversions",
  "cpa",
  "roas",
  "clicks",
  "ctr",
  "cpc",
  "impressions",
  "cpm",
  "value",
];
const COLUMNS = ["spend", "clicks", "ctr", "conversions", "cpa", "roas"] as const;
const PROVISIONAL: Metric[] = ["conversions", "value", "cpa", "roas"];
const COSTS: Metric[] = ["cpc", "cpm", "cpa"];

export function reportOf(facts: Facts, commentary: Commentary | undefined, presentation: Presentation) {
  const { language = "en", client, agency, color = DEFAULT_COLOR } = presentation;
  const format = formatFor(language, facts.currency);
  const { words } = format;
  const names = namesOf(facts, format);
  const filled = (text: string) => fill(plain(text, Infinity), names);
  const known = METRICS.filter((metric) => facts.total.current[metric] !== null);
  const outcome = (["conversions", "clicks"] as const)
    .filter((metric) => facts.total.current[metric])
    .slice(0, 1);

  return {
    language,
    words,
    color,
    client: client && plain(client),
    agency: agency && plain(agency),
    period: format.period(facts.week),
    against: words.against(format.period(facts.previousWeek)),
    summary: commentary && filled(commentary.summary),
    findings: commentary?.findings.map(filled) ?? [],
    recommendations: commentary?.recommendations.map(filled) ?? [],
    headlines: BY_IMPORTANCE.filter((metric) => known.includes(metric)).map((metric) => ({
      label: words.metrics[metric] + markOf(metric, facts),
      ...cellOf(facts.total, metric, format),
    })),
    charts: ["spend" as const, ...outcome].map((metric) => chartOf(facts, metric, format)),
    tables: tablesOf(facts, format),
    notes: notesOf(facts, format),
  };
}

const markOf = (metric: Metric, facts: Facts) =>
  facts.provisional && PROVISIONAL.includes(metric) ? "*" : "";

function cellOf({ current, previous, change }: Comparison, metric: Metric, format: Format) {
  const relative = change[metric];
  // To spend more or less is a decision, not a result.
  const neutral = relative === null || isFlat(relative) || metric === "spend";
  return {
    metric,
    figure: format.figure(metric, current[metric]),
    previous: previous[metric] === null ? undefined : format.figure(metric, previous[metric]),
    change: relative === null ? undefined : format.signedChange(relative),
    tone: neutral ? "neutral" : relative > 0 !== COSTS.includes(metric) ? "good" : "bad",
  };
}

function chartOf(facts: Facts, metric: Metric, format: Format) {
  const { words } = format;
  const tallest = Math.max(
    ...facts.days.flatMap((day) => [day.current[metric] ?? 0, day.previous[metric] ?? 0]),
  );
  const heightOf = (figure: number | null) => (figure ? figure / tallest : 0);
  const unit = metric === "spend" && facts.currency ? ` (${facts.currency})` : "";
  return {
    title: words.byDay(words.metrics[metric]) + unit + markOf(metric, facts),
    comparable: facts.total.previous[metric] !== null,
    days: facts.days.map((day) => ({
      ...cellOf(day, metric, format),
      weekday: format.weekday(day.date, "short"),
      label: format.rounded(day.current[metric] ?? 0),
      height: heightOf(day.current[metric]),
      previousHeight: heightOf(day.previous[metric]),
    })),
  };
}

function tablesOf(facts: Facts, format: Format) {
  const { words } = format;
  const { platforms, campaigns } = facts;
  const columns = COLUMNS.filter((metric) => platforms.some(({ current }) => current[metric] !== null));
  const row = (
    label: string,
    comparison: Comparison,
    platform = "",
    flags: Facts["campaigns"][number]["flags"] = [],
  ) => ({
    label,
    platform: platforms.length > 1 ? platform : "",
    flags: flags.map((flag) => ({ flag, label: words.flags[flag] })),
    cells: columns.map((metric) => cellOf(comparison, metric, format)),
  });
  const table = (title: string, rows: ReturnType<typeof row>[]) => ({
    title,
    columns: columns.map((metric) => ({ metric, label: words.columns[metric] + markOf(metric, facts) })),
    rows,
    total: row(words.total, facts.total),
  });

  const listed = campaigns.slice(0, LISTED_CAMPAIGNS);
  const others = campaigns.length - listed.length;
  return [
    table(
      words.platforms,
      platforms.length > 1 ? platforms.map((each) => row(PLATFORMS[each.platform], each)) : [],
    ),
    table(words.campaigns, [
      ...listed.map((each) => row(plain(each.name), each, PLATFORMS[each.platform], each.flags)),
      ...(others > 0 ? [row(words.others(others), facts.others)] : []),
    ]),
  ].filter(({ rows }) => rows.length > 0);
}
