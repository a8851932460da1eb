import { UsageError } from "../../errors.ts";
import type { Day } from "../calendar.ts";
import { type Amounts, near } from "../figures.ts";
import { amountsOn, Ledger } from "../source.ts";

/** A pivot table repeats a campaign's figures once for each of its levels. */
const PIVOT_LEVELS = 5;

/** What a row may be the total of: its whole day, or its campaign's ad sets, ads or segments on that day. */
export type Scope = "day" | "campaign";

/**
 * Holds back the rows that are labelled like totals. A real campaign can be called "Total: Energy",
 * and a real ad set "All", so only their sums can tell.
 */
export class PossibleTotals {
  readonly of: Record<Scope, Ledger> = { day: new Ledger(), campaign: new Ledger() };

  /** Adds to `ledger` the rows that do not merely repeat what it holds. */
  settle(ledger: Ledger, days: Day[]): void {
    for (const { id, name, day, amounts } of this.of.campaign.entries()) {
      if (!repeats(amounts, ledger.amountsOf(id, name, day), PIVOT_LEVELS))
        ledger.add(id, name, day, amounts);
    }
    const wholeDays = days.map((_, day) => amountsOn(ledger.campaigns, day));
    for (const { id, name, day, amounts } of this.of.day.entries()) {
      if (repeats(amounts, wholeDays[day])) continue;
      if (!name) {
        throw new UsageError(
          `a row for ${days[day]} has no campaign, and is not that day's total. Name or remove it`,
        );
      }
      ledger.add(id, name, day, amounts);
    }
  }
}

function repeats(total: Amounts, parts: Amounts | undefined, mostTimes = 1): boolean {
  if (!total.spend || !parts?.spend) return false;
  const times = BigInt(Math.min(Math.round(Number(total.spend) / Number(parts.spend)), mostTimes));
  if (!total.impressions || !parts.impressions) return near(total.spend, times * parts.spend, 0.001);
  // Each row's spend was rounded by itself, but impressions add up exactly.
  return total.impressions === times * parts.impressions && near(total.spend, times * parts.spend, 0.02);
}
