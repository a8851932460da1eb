import { type Day, includes } from "../calendar.ts";
import { type Amounts, sum } from "../figures.ts";
import type { Campaign, Platform, Source } from "../source.ts";

/** The sources that describe one ad account, with each campaign's day taken from the latest of them. */
export interface Account {
  platform: Platform;
  sources: Source[];
  campaigns: Map<string, Campaign>;
}

export function covers({ sources }: Account, day: Day): boolean {
  return sources.some((source) => includes(source.covers, day));
}

export const namesOf = ({ sources }: Account) => sources.map(({ name }) => name).join(", ");

export function amountsOn(campaigns: Iterable<Campaign>, day: number): Amounts {
  return sum(Array.from(campaigns, ({ days }) => days[day]));
}
