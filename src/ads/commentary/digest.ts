import type { CampaignFacts, Facts, Flag } from "../facts.ts";
import { type Comparison, METRICS, type Metric } from "../figures.ts";
import type { Language } from "../options.ts";
import { plain } from "../report/format.ts";

const CAMPAIGNS = 10;
const NAME_LENGTH = 60;
const CAMPAIGN_METRICS = ["spend", "clicks", "conversions", "ctr", "cpa", "roas"] as const;

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/** All that the model sees. Its size is the same for ten campaigns and for ten thousand. */
export function digestOf(facts: Facts, language: Language): string {
  const { week, currency, provisional, campaigns, movers } = facts;
  const row = (head: object, comparison: Comparison, metrics: readonly Metric[]) => ({
    ...head,
    ...Object.fromEntries(metrics.map((metric) => [metric, cell(comparison, metric)])),
  });
  return [
    {
      language: { en: "English", fr: "French" }[language],
      week,
      currency,
      provisional,
      campaigns: campaigns.length,
      movers,
    },
    row({ ref: "total" }, facts.total, METRICS),
    ...facts.platforms.map((each) => row({ ref: each.platform }, each, METRICS)),
    ...facts.days.map((each, day) => row({ ref: WEEKDAYS[day] }, each, ["spend", "conversions"])),
    ...campaignsInDigest(facts).map((each) => {
      const { ref, name, platform, flags } = each;
      return row({ ref, name: plain(name, NAME_LENGTH), platform, flags }, each, CAMPAIGN_METRICS);
    }),
  ]
    .map((line) => JSON.stringify(line))
    .join("\n");
}

/** The leader, the movers and the first flagged, then the next by spend. */
export function campaignsInDigest({ campaigns, movers }: Facts): CampaignFacts[] {
  const firstWith = (flag: Flag) => campaigns.find(({ flags }) => flags.includes(flag))?.ref ?? [];
  const refs = [
    ["c1", firstWith("no_conversions"), firstWith("stopped"), firstWith("started")].flat(),
    [...movers.spend, ...movers.conversions],
    campaigns.slice(0, CAMPAIGNS).map(({ ref }) => ref),
  ].flat();
  const chosen = [...new Set(refs)].slice(0, CAMPAIGNS);
  return campaigns.filter(({ ref }) => chosen.includes(ref));
}

function cell({ current, previous, change }: Comparison, metric: Metric) {
  const short = (figure: number | null) => figure && Number(figure.toPrecision(4));
  const relative = change[metric];
  const percent = relative === null ? null : `${relative > 0 ? "+" : ""}${Math.round(relative * 100)}%`;
  return [short(current[metric]), short(previous[metric]), percent];
}
