import { type Day, includes } from "../calendar.ts";
import type { Campaign, Platform, Source } from "../source.ts";

/** The sources that describe one ad account, with each campaign's day taken from the latest of them. */
export interface Account {
  platform: Platform;
  sources: Source[];
  /** `covered` marks the days on which a source that has the campaign speaks, with or without delivery. */
  campaigns: Map<string, Campaign & { covered: boolean[] }>;
}

export function covers({ sources }: Account, day: Day): boolean {
  return sources.some((source) => includes(source.covers, day));
}

export const namesOf = ({ sources }: Account) => sources.map(({ name }) => name).join(", ");
