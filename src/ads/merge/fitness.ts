import { Refusal, UsageError } from "../../errors.ts";
import { dateIn } from "../../time.ts";
import { type Fortnight, type Period, WEEK } from "../calendar.ts";
import { PLATFORMS, type Source } from "../source.ts";
import { type Account, covers } from "./account.ts";

export function requireWeekEnded(week: Period, timezone: string | undefined, now: Date): void {
  if (dateIn(now.getTime(), timezone) > week.to) return;
  throw new Refusal(
    `The week of ${week.from} to ${week.to} has not ended in ${timezone ?? "this machine's time zone"}`,
  );
}

/** `stated` is the currency of sources that do not name theirs. */
export function soleCurrency(sources: Source[], stated: string | undefined): string | null {
  const named = sources.map(({ name, currency }) => ({ name, currency: currency ?? stated }));
  const [first, ...rest] = stated ? [{ name: "--currency", currency: stated }, ...named] : named;
  const other = rest.find(({ currency }) => currency !== first?.currency);
  if (!first || !other) return first?.currency ?? null;
  const silent = [first, other].find(({ currency }) => !currency);
  throw new UsageError(
    silent
      ? `${silent.name} does not name its currency. Add the Currency code column, or pass --currency`
      : `Mixed currencies: ${first.name} is in ${first.currency} and ${other.name} in ${other.currency}. Make one report for each`,
  );
}

/** A platform whose exports are all old has no account, and must not drop out of the report unseen. */
export function requireCoverage(sources: Source[], accounts: Account[], { days, current }: Fortnight): void {
  const stale = sources.filter(({ platform }) => !accounts.some((account) => account.platform === platform));
  const lapsed = stale.map(
    (source): Account => ({ platform: source.platform, sources: [source], campaigns: new Map() }),
  );
  for (const account of [...accounts, ...lapsed]) {
    const missing = days.slice(WEEK).filter((day) => !covers(account, day));
    if (missing.length === 0) continue;
    const held = account.sources.map(
      ({ name, covers }) => `${name} has whole days from ${covers.from} to ${covers.to}`,
    );
    throw new Refusal(
      `The ${PLATFORMS[account.platform]} export does not cover the week of ${current.from} to ${current.to}: ` +
        `${missing.length === WEEK ? "all of it is missing" : `it lacks ${missing.join(", ")}`} (${held.join("; ")}). ` +
        `Export again. If nothing ran on those days, put the export's period in its file name, as in ads-${days[0]}-${current.to}.csv`,
    );
  }
}
