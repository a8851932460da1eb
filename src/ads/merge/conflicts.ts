import { UsageError } from "../../errors.ts";
import type { Day } from "../calendar.ts";
import { near, sum } from "../figures.ts";
import { amountsOn, PLATFORMS, type Source } from "../source.ts";
import { type Account, covers, namesOf } from "./account.ts";

const TELL_APART = "Remove the older export, or add the Campaign ID column to both";

/** A campaign renamed between two exports would count under both names. */
export function requireSameCampaigns(newer: Account, older: Account): void {
  const onlyIn = (a: Account, b: Account) =>
    [...a.campaigns].flatMap(([key, campaign]) => (b.campaigns.has(key) ? [] : [campaign]));
  const [gone, come] = [onlyIn(older, newer), onlyIn(newer, older)];
  const daysOfCome = new Map(
    come.flatMap(({ name, days }) => days.flatMap((amounts, day) => (amounts ? [[day, name] as const] : []))),
  );
  for (const { name, days } of gone) {
    const other = daysOfCome.get(days.findIndex((amounts, day) => amounts && daysOfCome.has(day)));
    if (other === undefined) continue;
    throw new UsageError(
      `${namesOf(older)} has ${JSON.stringify(name)} where ${namesOf(newer)} has ${JSON.stringify(other)}: one renamed campaign, or two? ${TELL_APART}`,
    );
  }
}

/** Conversions grow after the fact, but spend hardly moves, except on an export's last day. */
export function requireSameSpend(newer: Account, older: Account): void {
  const pairs = [...older.campaigns].flatMap(([key, { days }]) => {
    const last = days.findLastIndex(Boolean);
    return days.slice(0, last).flatMap((before, day) => {
      const known = newer.campaigns.get(key);
      return before && known?.covered[day] ? [{ before, after: known.days[day] }] : [];
    });
  });
  if (near(sum(pairs.map(({ before }) => before)).spend, sum(pairs.map(({ after }) => after)).spend, 0.1))
    return;
  throw new UsageError(
    `${namesOf(older)} and ${namesOf(newer)} give different spend for the same campaigns and days. Remove the wrong one; for two accounts, add the Campaign ID column to both`,
  );
}

/** The same money under other names: renamed campaigns, or campaigns beside their own ads. */
export function requireDistinct(accounts: Account[], days: Day[]): void {
  for (const [index, a] of accounts.entries()) {
    for (const b of accounts.slice(index + 1)) {
      const shared = days.flatMap((day, at) => (covers(a, day) && covers(b, day) ? [at] : []));
      const totalOf = ({ campaigns }: Account) =>
        sum(shared.map((day) => amountsOn(campaigns.values(), day)));
      const [first, second] = [totalOf(a), totalOf(b)];
      if (
        first.spend &&
        near(first.spend, second.spend, 0.01) &&
        near(first.impressions, second.impressions, 0.01)
      ) {
        throw new UsageError(
          `${namesOf(a)} and ${namesOf(b)} seem to hold the same spend under other names. ${TELL_APART}`,
        );
      }
    }
  }
}

export function requireSameBasis(sources: Source[]): void {
  for (const what of ["rows", "clicks", "conversion"] as const) {
    const [first, ...rest] = sources.filter(({ basis }) => basis[what] !== null);
    const other = rest.find(({ basis }) => basis[what] !== first?.basis[what]);
    if (!first || !other) continue;
    throw new UsageError(
      `${first.name} and ${other.name} count different things on ${PLATFORMS[first.platform]} (${what}: ${first.basis[what]} and ${other.basis[what]}). Export both with the same columns`,
    );
  }
}
