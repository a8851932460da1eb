import type { Period } from "./calendar.ts";
import { type Amounts, MEASURES, type Measure, sum } from "./figures.ts";

export const PLATFORMS = { meta: "Meta", google: "Google Ads" } as const;
export type Platform = keyof typeof PLATFORMS;

export interface Campaign {
  id: string | undefined;
  name: string;
  /** By day of the fortnight; a hole is a day without delivery. */
  days: (Amounts | undefined)[];
}

/** What the figures of a source count. Unlike things are never added up. */
export interface Basis {
  /** "ads" when a Meta export names only ad sets or ads. */
  rows: "campaigns" | "ads";
  clicks: "link" | "all" | null;
  /** "purchase", "lead", or the platform's own word. */
  conversion: string | null;
}

/** One export, or one account read from the API. */
export interface Source {
  name: string;
  platform: Platform;
  /** The ids and names of its ad accounts, where an export has such columns. */
  accounts?: string[];
  /** The days that it speaks for, with or without delivery. */
  covers: Period;
  takenAt: Date;
  currency: string | undefined;
  timezone: string | undefined;
  basis: Basis;
  campaigns: Campaign[];
}

export function amountsOn(campaigns: Iterable<Campaign>, day: number): Amounts {
  return sum(Array.from(campaigns, ({ days }) => days[day]));
}

const keyOf = (id: string | undefined, name: string) => (id ? `id ${id}` : `name ${name}`);

/** Gathers rows into campaigns. Ad sets, ads and segments give one campaign several rows a day. */
export class Ledger {
  readonly #campaigns = new Map<string, Campaign>();

  add(id: string | undefined, name: string, day: number, amounts: Amounts): void {
    if (!MEASURES.some((measure) => amounts[measure])) return;
    const key = keyOf(id, name);
    const campaign = this.#campaigns.get(key) ?? { id, name, days: [] };
    const earlier = campaign.days[day];
    campaign.days[day] = earlier ? sum([earlier, amounts]) : amounts;
    this.#campaigns.set(key, campaign);
  }

  get campaigns(): Campaign[] {
    return [...this.#campaigns.values()];
  }

  amountsOf(id: string | undefined, name: string, day: number): Amounts | undefined {
    return this.#campaigns.get(keyOf(id, name))?.days[day];
  }

  entries() {
    return this.campaigns.flatMap(({ id, name, days }) =>
      days.flatMap((amounts, day) => (amounts ? { id, name, day, amounts } : [])),
    );
  }

  /** Platforms leave out what did not happen, so only a measure that no row has is unknown. */
  close(measured: ReadonlySet<Measure>): Campaign[] {
    const { campaigns } = this;
    for (const measure of MEASURES.filter((each) => !measured.has(each))) {
      for (const amounts of campaigns.flatMap(({ days }) => days)) if (amounts) amounts[measure] = null;
    }
    return campaigns;
  }
}
