import { type Day, includes } from "../calendar.ts";
import { sum } from "../figures.ts";
import type { Source } from "../source.ts";
import { type Account, covers } from "./account.ts";
import { requireDistinct, requireSameBasis, requireSameCampaigns, requireSameSpend } from "./conflicts.ts";

/** Exports seldom name their account. Those that share a campaign, or never share a day, are one. */
export function accountsOf(sources: Source[], days: Day[]): Account[] {
  const latestFirst = sources
    .toReversed()
    .sort((a, b) => b.covers.to.localeCompare(a.covers.to) || b.takenAt.getTime() - a.takenAt.getTime());
  return [...new Set(sources.map(({ platform }) => platform))].flatMap((platform) => {
    const own = latestFirst.filter((source) => source.platform === platform);
    requireSameBasis(own);
    const byId = own.every(({ campaigns }) => campaigns.every(({ id }) => id));
    const singles = own.map((source) => accountOf(source, days, byId));
    const accounts = joinSuccessive(joinByCampaign(singles, byId), days, byId);
    if (!byId) requireDistinct(accounts, days);
    return accounts;
  });
}

/** An export can link several others, as a whole one does two filtered ones. */
function joinByCampaign(accounts: Account[], byId: boolean): Account[] {
  const joined = new Set<Account>();
  for (const account of accounts) {
    const keys = [...account.campaigns.keys()];
    const linked = [...joined].filter(
      (other) => (byId || !namedApart(account, other)) && keys.some((key) => other.campaigns.has(key)),
    );
    const [newest = account, ...older] = [...linked, account];
    for (const each of older) {
      absorb(newest, each, byId);
      joined.delete(each);
    }
    joined.add(newest);
  }
  return [...joined];
}

/** Two accounts can each have a campaign called "Brand". */
function namedApart(a: Account, b: Account): boolean {
  const namesIn = ({ sources }: Account) => sources.flatMap(({ accounts = [] }) => accounts);
  const [first, second] = [namesIn(a), namesIn(b)];
  return first.length > 0 && second.length > 0 && !first.some((name) => second.includes(name));
}

function joinSuccessive(accounts: Account[], days: Day[], byId: boolean): Account[] {
  const joined: Account[] = [];
  for (const account of accounts) {
    const newer = joined.find((other) => !days.some((day) => covers(other, day) && covers(account, day)));
    if (newer) absorb(newer, account, byId);
    else joined.push(account);
  }
  return joined;
}

function accountOf(source: Source, days: Day[], byId: boolean): Account {
  const covered = days.map((day) => includes(source.covers, day));
  const campaigns: Account["campaigns"] = new Map();
  for (const campaign of source.campaigns) {
    const key = (byId && campaign.id) || campaign.name;
    const namesake = campaigns.get(key);
    const amountsOf = (day: number) => {
      const [own, other] = [campaign.days[day], namesake?.days[day]];
      return own && other ? sum([own, other]) : (own ?? other);
    };
    campaigns.set(key, {
      ...campaign,
      covered,
      days: covered.map((is, day) => (is ? amountsOf(day) : undefined)),
    });
  }
  return { platform: source.platform, sources: [source], campaigns };
}

function absorb(newer: Account, older: Account, byId: boolean): void {
  if (!byId) requireSameCampaigns(newer, older);
  requireSameSpend(newer, older);
  for (const [key, campaign] of older.campaigns) {
    const known = newer.campaigns.get(key);
    const joined = known && {
      ...known,
      days: known.covered.map((is, day) => (is ? known : campaign).days[day]),
      covered: known.covered.map((is, day) => is || Boolean(campaign.covered[day])),
    };
    newer.campaigns.set(key, joined ?? campaign);
  }
  newer.sources.push(...older.sources);
}
