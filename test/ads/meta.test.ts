import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { factsOf } from "../../src/ads/facts.ts";
import { readMetaAccount } from "../../src/ads/meta/insights.ts";
import { DAYS } from "./generate.js";
import { FORTNIGHT, MONDAY } from "./support.ts";

const TOKEN = "dummy-meta-token";
const ROWS = DAYS.map((day) => ({
  date_start: day,
  campaign_id: "1",
  campaign_name: "Sale",
  spend: "10.10",
  impressions: "1000",
  actions: ["purchase", "omni_purchase"].map((action_type) => ({ action_type, value: "2" })),
  action_values: [{ action_type: "purchase", value: "30.5" }],
}));
const failure = (code, error_subcode = undefined) => ({
  error: { code, error_subcode, message: `No, ${TOKEN}` },
});

/** Pages of five rows, each repeating the last row of the page before. */
function page(url: URL) {
  const { since, until } = JSON.parse(url.searchParams.get("time_range"));
  const rows = ROWS.filter((row) => since <= row.date_start && row.date_start <= until);
  const after = Number(url.searchParams.get("after"));
  const next = new URL(url);
  next.searchParams.set("after", String(after + 4));
  next.searchParams.set("access_token", TOKEN);
  return { data: rows.slice(after, after + 5), paging: after + 5 < rows.length ? { next } : {} };
}

async function meta(insights = page, conversion = undefined) {
  const requests = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    requests.push({ url: request.url, authorization: request.headers.authorization });
    const body = url.pathname.endsWith("/insights")
      ? insights(url)
      : { currency: "EUR", timezone_name: "Europe/Paris" };
    response.writeHead("error" in body ? 400 : 200).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const graph = { url: `http://127.0.0.1:${server.address().port}/v24.0`, token: TOKEN, waits: [0, 0] };
  const facts = readMetaAccount(graph, "42", FORTNIGHT, conversion).then((source) =>
    factsOf([source], FORTNIGHT, undefined, MONDAY),
  );
  return { facts, requests };
}

test("follows the pages, counts one action type, and keeps the token out of addresses", async () => {
  const { facts, requests } = await meta();
  expect(await facts).toMatchObject({
    currency: "EUR",
    timezones: ["Europe/Paris"],
    total: { current: { spend: 70.7, clicks: 0, conversions: 14, value: 213.5 }, previous: { spend: 70.7 } },
  });
  expect(requests).toHaveLength(5);
  for (const request of requests) {
    expect(request).toEqual({ url: expect.not.stringContaining(TOKEN), authorization: `Bearer ${TOKEN}` });
  }
});

test("an action type that never occurs is unknown, and an idle account is zero", async () => {
  expect((await (await meta(page, "purchsae")).facts).total.current.conversions).toBeNull();
  expect((await (await meta(() => ({ data: [] }))).facts).total.current).toMatchObject({
    spend: 0,
    cpc: null,
  });
});

test("waits out throttling, and asks for fewer days when told to", async () => {
  const throttles = [failure(17), failure(80000)];
  const { facts } = await meta((url) => {
    const { since, until } = JSON.parse(url.searchParams.get("time_range"));
    return (
      throttles.pop() ?? (DAYS.indexOf(until) - DAYS.indexOf(since) > 3 ? failure(100, 1504018) : page(url))
    );
  });
  expect((await facts).total).toMatchObject({ current: { spend: 70.7 }, previous: { spend: 70.7 } });
});

test.each([
  [
    () => failure(190),
    "token has expired or was revoked. Put a new one in META_TOKEN (code 190: No, [token])",
    1,
  ],
  [() => failure(200), "needs ads_read", 1],
  [() => failure(4), "throttling", 3],
  [() => ({ data: [{ ...ROWS[0], spend: "ten" }] }), "is not understood", 1],
  [(url) => ({ data: [], paging: { next: url } }), "do not come to an end", 1],
  [
    (url) => ({ data: [], paging: { next: url.href.replace("127.0.0.1", "localhost") } }),
    "the token is not sent",
    1,
  ],
])("stops with the cause (%#)", async (insights, cause, tries) => {
  const { facts, requests } = await meta(insights);
  await expect(facts).rejects.toThrow(cause);
  expect(requests).toHaveLength(1 + tries);
});
