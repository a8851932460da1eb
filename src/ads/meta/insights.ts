import * as z from "zod";
import { Refusal } from "../../errors.ts";
import type { Day, Fortnight } from "../calendar.ts";
import { type Measure, millionths } from "../figures.ts";
import { Ledger, type Source } from "../source.ts";
import { type Graph, get, TooMuchData } from "./graph.ts";

const Amount = z
  .string()
  .regex(/^\d+(\.\d+)?$/)
  .transform((text) => {
    const [whole = "", fraction] = text.split(".");
    return millionths(whole, fraction);
  });
const Actions = z.array(z.object({ action_type: z.string(), value: Amount.default(0n) })).default([]);
const Insight = z.object({
  date_start: z.string(),
  campaign_id: z.string(),
  campaign_name: z.string(),
  spend: Amount.default(0n),
  impressions: Amount.default(0n),
  inline_link_clicks: Amount.default(0n),
  actions: Actions,
  action_values: Actions,
});
const Page = z.object({ data: z.array(Insight), paging: z.object({ next: z.url().optional() }).optional() });
const Account = z.object({ currency: z.string().regex(/^[A-Z]{3}$/), timezone_name: z.string() });
type Insight = z.infer<typeof Insight>;

const ROWS_PER_PAGE = 500;
const MAX_PAGES = 2000;

/** Reads one ad account. Action types overlap, so `conversion` names the only one that is counted. */
export async function readMetaAccount(
  graph: Graph,
  account: string,
  fortnight: Fortnight,
  conversion = "purchase",
): Promise<Source> {
  const address = `${graph.url}/act_${account}`;
  const { currency, timezone_name } = await get(
    graph,
    new URL(`${address}?fields=currency,timezone_name`),
    Account,
  );
  const insights = await insightsFor(graph, address, fortnight.days);

  const ledger = new Ledger();
  const measured = new Set<Measure>(["spend", "impressions", "clicks"]);
  const counted = (measure: Measure, actions: Insight["actions"]) => {
    const action = actions.find(({ action_type }) => action_type === conversion);
    if (action) measured.add(measure);
    return action?.value ?? 0n;
  };
  // A row can come twice when the pages shift under the cursor.
  for (const row of new Map(insights.map((row) => [`${row.campaign_id} ${row.date_start}`, row])).values()) {
    const day = fortnight.days.indexOf(row.date_start);
    if (day < 0) continue;
    ledger.add(row.campaign_id, row.campaign_name, day, {
      spend: row.spend,
      impressions: row.impressions,
      clicks: row.inline_link_clicks,
      conversions: counted("conversions", row.actions),
      value: counted("value", row.action_values),
    });
  }
  return {
    name: `Insights API, act_${account}`,
    platform: "meta",
    covers: { from: fortnight.previous.from, to: fortnight.current.to },
    takenAt: new Date(),
    currency,
    timezone: timezone_name,
    basis: { rows: "campaigns", clicks: "link", conversion: measured.has("conversions") ? conversion : null },
    campaigns: ledger.close(measured),
  };
}

async function insightsFor(graph: Graph, address: string, days: Day[]): Promise<Insight[]> {
  const query = new URLSearchParams({
    level: "campaign",
    time_increment: "1",
    time_range: JSON.stringify({ since: days[0], until: days.at(-1) }),
    fields: "campaign_id,campaign_name,spend,impressions,inline_link_clicks,actions,action_values",
    limit: String(ROWS_PER_PAGE),
  });
  try {
    return await allPages(graph, `${address}/insights?${query}`);
  } catch (error) {
    if (!(error instanceof TooMuchData) || days.length === 1) throw error;
    const half = Math.ceil(days.length / 2);
    const earlier = await insightsFor(graph, address, days.slice(0, half));
    return earlier.concat(await insightsFor(graph, address, days.slice(half)));
  }
}

async function allPages(graph: Graph, first: string): Promise<Insight[]> {
  const rows: Insight[] = [];
  const seen = new Set<string>();
  for (let url: string | undefined = first; url; ) {
    if (seen.has(url) || seen.size === MAX_PAGES) throw new Refusal("Meta's pages do not come to an end");
    seen.add(url);
    const page: z.infer<typeof Page> = await get(graph, new URL(url), Page);
    rows.push(...page.data);
    url = page.paging?.next;
  }
  return rows;
}
