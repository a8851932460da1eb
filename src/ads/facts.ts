import { basename } from "node:path";
import { dateIn } from "../time.ts";
import { addDays, type Day, type Fortnight, includes, type Period, WEEK } from "./calendar.ts";
import { type Amounts, type Comparison, compare, sum, UNKNOWN } from "./figures.ts";
import { covers } from "./merge/account.ts";
import { requireCoverage, requireWeekEnded, soleCurrency } from "./merge/fitness.ts";
import { accountsOf } from "./merge/merge.ts";
import { amountsOn, type Basis, type Campaign, type Platform, type Source } from "./source.ts";

export type Flag = "no_conversions" | "stopped" | "started";

export interface CampaignFacts extends Comparison {
  /** `c1` spent most. Commentary and `movers` refer to a campaign by this. */
  ref: string;
  name: string;
  platform: Platform;
  flags: Flag[];
}

export interface Facts {
  week: Period;
  previousWeek: Period;
  currency: string | null;
  timezones: string[];
  /** Whether the platforms may still add conversions to this week. */
  provisional: boolean;
  sources: (Basis & { name: string; platform: Platform })[];
  total: Comparison;
  platforms: (Comparison & { platform: Platform })[];
  /** Each day against the same weekday of the week before. */
  days: (Comparison & { date: Day })[];
  /** The largest changes in money spent, and in conversions. */
  movers: Record<"spend" | "conversions", string[]>;
  campaigns: CampaignFacts[];
  /** The sum of the campaigns after the first `LISTED_CAMPAIGNS`. */
  others: Comparison;
}

export const LISTED_CAMPAIGNS = 12;
const MOVERS = 3;
const DAYS_PROVISIONAL = 30;
const QUIET_DAYS_TO_STOP = 3;

/** A campaign, with the sum of each week. */
type Line = Campaign & { platform: Platform; current: Amounts; previous: Amounts };

export function factsOf(
  all: Source[],
  fortnight: Fortnight,
  statedCurrency: string | undefined,
  now: Date,
): Facts {
  const { days, current, previous } = fortnight;
  const sources = all.filter((source) => days.some((day) => includes(source.covers, day)));
  for (const { timezone } of all) requireWeekEnded(current, timezone, now);
  const currency = soleCurrency(sources, statedCurrency);
  const accounts = accountsOf(sources, days);
  requireCoverage(all, accounts, fortnight);

  const incomplete = accounts.filter((account) => !days.every((day) => covers(account, day)));
  const lines = accounts
    .flatMap((account) =>
      Array.from(account.campaigns.values(), (campaign) => {
        const line: Line = {
          ...campaign,
          platform: account.platform,
          current: sum(campaign.days.slice(WEEK)),
          previous: sum(campaign.days.slice(0, WEEK)),
        };
        return { ...line, comparison: compareWeeks([line], !incomplete.includes(account)) };
      }),
    )
    .sort((a, b) => bySpend(a.comparison, b.comparison) || a.name.localeCompare(b.name, "en"));
  const campaigns = lines.map((line, index) => ({
    ref: `c${index + 1}`,
    name: line.name,
    platform: line.platform,
    flags: flagsOf(line, line.comparison),
    ...line.comparison,
  }));
  const comparable = incomplete.length === 0;

  return {
    week: current,
    previousWeek: previous,
    currency,
    timezones: [...new Set(sources.flatMap(({ timezone }) => timezone ?? []))],
    provisional: dateIn(now.getTime(), "UTC") <= addDays(current.to, DAYS_PROVISIONAL),
    sources: sources.map(({ name, platform, basis }) => ({ name: basename(name), platform, ...basis })),
    total: compareWeeks(lines, comparable),
    platforms: [...new Set(accounts.map(({ platform }) => platform))]
      .map((platform) => {
        const isOwn = (each: { platform: Platform }) => each.platform === platform;
        return { platform, ...compareWeeks(lines.filter(isOwn), !incomplete.some(isOwn)) };
      })
      .sort(bySpend),
    days: days.slice(WEEK).map((date, day) => ({
      date,
      ...compare(amountsOn(lines, WEEK + day), comparable ? amountsOn(lines, day) : UNKNOWN),
    })),
    movers: { spend: moversIn("spend", campaigns), conversions: moversIn("conversions", campaigns) },
    campaigns,
    others: compareWeeks(lines.slice(LISTED_CAMPAIGNS), comparable),
  };
}

function compareWeeks(lines: Line[], comparable: boolean): Comparison {
  const sumOf = (week: "current" | "previous") => sum(lines.map((line) => line[week]));
  return compare(sumOf("current"), comparable ? sumOf("previous") : UNKNOWN);
}

function bySpend(a: Comparison, b: Comparison): number {
  return (b.current.spend ?? 0) - (a.current.spend ?? 0) || (b.previous.spend ?? 0) - (a.previous.spend ?? 0);
}

function flagsOf({ days }: Line, { current, previous }: Comparison): Flag[] {
  const spentLate = (weekEnd: number) =>
    days.slice(weekEnd - QUIET_DAYS_TO_STOP, weekEnd).some((day) => day?.spend);
  const flags: Flag[] = [];
  if (current.spend && current.conversions === 0) flags.push("no_conversions");
  if (previous.spend && (current.spend === 0 || (spentLate(WEEK) && !spentLate(2 * WEEK))))
    flags.push("stopped");
  if (current.spend && previous.spend === 0) flags.push("started");
  return flags;
}

function moversIn(measure: "spend" | "conversions", campaigns: CampaignFacts[]): string[] {
  return campaigns
    .map(({ ref, current, previous }) => {
      const [now, before] = [current[measure], previous[measure]];
      return { ref, distance: now === null || before === null ? 0 : Math.abs(now - before) };
    })
    .filter(({ distance }) => distance > 0)
    .sort((a, b) => b.distance - a.distance)
    .slice(0, MOVERS)
    .map(({ ref }) => ref);
}
