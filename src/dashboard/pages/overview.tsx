import { basename } from "node:path";
import { formatUsd } from "../../money.ts";
import { findRuns } from "../../operations/runs.ts";
import { spendHistory } from "../../operations/spend.ts";
import { readStatus } from "../../operations/status.ts";
import type { Runtime } from "../../runtime.ts";
import { SECOND } from "../../time.ts";
import { counted } from "../../words.ts";
import { Attention, concernsOf } from "../parts/attention.tsx";
import { type JobRow, Jobs } from "../parts/jobs.tsx";
import { Nodes } from "../parts/nodes.tsx";
import { Heading, Page } from "../parts/page.tsx";
import { SpendChart } from "../parts/spend-chart.tsx";
import { Figure, Tiles } from "../parts/tiles.tsx";
import { Action, Spent } from "../parts/widgets.tsx";

const RECENT_RUNS = 16;

export async function overviewPage(runtime: Runtime, problem: string | undefined) {
  const { db, project } = runtime;
  const status = await readStatus(runtime);
  const { spend, paused, account, incidents } = status;
  const concerns = concernsOf(status, problem);
  const jobs: JobRow[] = [];
  for (const job of status.jobs) {
    const config = project.jobs.get(job.name);
    const recent = await findRuns(db, { job: job.name, limit: RECENT_RUNS });
    if (config)
      jobs.push({ ...job, config, recent, hasIncident: incidents.some((open) => open.job === job.name) });
  }
  const total = (state: "running" | "queued" | "held") => jobs.reduce((sum, job) => sum + job[state], 0);

  return (
    <Page title="Overview" tab="Overview" refresh={5 * SECOND}>
      <Heading
        title={headline(paused, concerns.length)}
        note={`${basename(project.root)} · ${counted(jobs.length, "job")}`}
      >
        {account && !paused && <Action path="/resume">Try the account now</Action>}
        <Action path={paused ? "/resume" : "/pause"} primary={paused}>
          {paused ? "Resume all" : "Pause all"}
        </Action>
      </Heading>
      <Attention concerns={concerns} />
      <Tiles
        tiles={{
          "Spent today": <Spent {...spend.day} />,
          "Spent this month": <Spent {...spend.month} />,
          Running: <Figure value={total("running")} note={`${formatUsd(spend.reserved)} reserved`} />,
          Waiting: (
            <Figure
              value={total("queued") + total("held")}
              note={`${total("queued")} queued, ${total("held")} held`}
            />
          ),
        }}
      />
      <Jobs jobs={jobs} allPaused={paused} />
      {status.nodes.length > 0 && <Nodes nodes={status.nodes} />}
      <SpendChart history={await spendHistory(db)} budget={spend.day.budget} />
    </Page>
  );
}

function headline(isPaused: boolean, concerns: number): string {
  if (isPaused) return "All jobs are paused";
  if (concerns === 0) return "Nothing needs attention";
  return concerns === 1 ? "1 thing needs attention" : `${concerns} things need attention`;
}
