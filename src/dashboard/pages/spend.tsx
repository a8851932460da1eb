import { formatUsd, sum } from "../../money.ts";
import { spendHistory } from "../../operations/spend.ts";
import { readStatus } from "../../operations/status.ts";
import type { Runtime } from "../../runtime.ts";
import { Card, Heading, Page } from "../parts/page.tsx";
import { SpendChart } from "../parts/spend-chart.tsx";
import { Table } from "../parts/table.tsx";
import { Figure, Tiles } from "../parts/tiles.tsx";
import { Spent } from "../parts/widgets.tsx";
import { runsPath } from "../paths.ts";

export async function spendPage(runtime: Runtime) {
  const { spend, jobs } = await readStatus(runtime);
  const history = await spendHistory(runtime.db);
  const period = `Last ${history.days.length} days`;
  const total = sum(history.jobs.map(({ usd }) => usd));
  // A job that has been removed still shows what it cost.
  const rows = [...new Set([...history.jobs.map(({ job }) => job), ...jobs.map(({ name }) => name)])].map(
    (job) => ({
      job,
      usd: history.jobs.find((row) => row.job === job)?.usd ?? 0,
      current: jobs.find(({ name }) => name === job)?.spend,
    }),
  );

  return (
    <Page title="Spend" tab="Spend">
      <Heading
        title="Spend"
        note="As Claude Code reports it. A run whose cost is unknown counts as its limit."
      />
      <Tiles
        tiles={{
          Today: <Spent {...spend.day} />,
          "This month": <Spent {...spend.month} />,
          [period]: (
            <Figure value={formatUsd(total)} note={`${formatUsd(total / history.days.length)} a day`} />
          ),
          Reserved: <Figure value={formatUsd(spend.reserved)} note="by running runs" />,
        }}
      />
      <SpendChart history={history} budget={spend.day.budget} />
      <Card title="By job">
        <Table
          rows={rows}
          columns={[
            {
              title: "Job",
              kind: "wide",
              cell: ({ job }) => (
                <a class="name" href={runsPath({ job })}>
                  {job}
                </a>
              ),
            },
            { title: "Today", cell: ({ current }) => (current ? <Spent {...current.day} /> : "–") },
            { title: "This month", cell: ({ current }) => (current ? <Spent {...current.month} /> : "–") },
            { title: period, kind: "number", cell: ({ usd }) => formatUsd(usd) },
          ]}
        />
      </Card>
      <details class="card">
        <summary>The chart as a table</summary>
        <Table
          rows={history.days.filter(({ usd }) => usd > 0).reverse()}
          columns={[
            { title: "Day", cell: ({ day }) => day },
            {
              title: "Jobs",
              kind: "wide",
              cell: ({ jobs }) => [...jobs].map(([job, usd]) => `${job} ${formatUsd(usd)}`).join(" · "),
            },
            { title: "Total", kind: "number", cell: ({ usd }) => formatUsd(usd) },
          ]}
        />
      </details>
    </Page>
  );
}
