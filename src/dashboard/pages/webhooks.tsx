import { type DeliveryReport, listDeliveries } from "../../operations/deliveries.ts";
import type { Runtime } from "../../runtime.ts";
import { SECOND } from "../../time.ts";
import { Card, Empty, Heading, Page } from "../parts/page.tsx";
import { Table } from "../parts/table.tsx";
import { Badge, inWords, Prose, Time } from "../parts/widgets.tsx";
import { runPath } from "../paths.ts";

type Explained = Omit<DeliveryReport["totals"][number], "count">;

const RECENT = 50;

export async function webhooksPage({ db }: Runtime) {
  const { recent, totals } = await listDeliveries(db, undefined, RECENT);
  const jobColumn = { title: "Job", cell: ({ job }: Explained) => <b>{job ?? "no such job"}</b> };
  const outcomeColumn = { title: "Outcome", cell: (delivery: Explained) => <Verdict {...delivery} /> };

  return (
    <Page title="Webhooks" tab="Webhooks" refresh={5 * SECOND}>
      <Heading title="Webhooks" note="What became of each delivery, and why." />
      <Card title="Recent deliveries">
        {recent.length === 0 ? (
          <Empty>
            Nothing has come in. <code>runleash send JOB FILE</code> sends a signed test.
          </Empty>
        ) : (
          <Table
            rows={recent}
            columns={[
              jobColumn,
              outcomeColumn,
              {
                title: "Why",
                kind: "wide",
                cell: ({ explanation, event, detail, run }) => (
                  <>
                    {run ? <a href={runPath(run)}>{explanation}</a> : <Prose text={explanation} />}
                    <small>{[event, detail].filter(Boolean).join(" · ")}</small>
                  </>
                ),
              },
              { title: "Received", cell: ({ at }) => <Time at={at} /> },
            ]}
          />
        )}
      </Card>
      {totals.length > 0 && (
        <Card title="All deliveries so far">
          <Table
            rows={totals}
            columns={[
              jobColumn,
              outcomeColumn,
              { title: "Reason", kind: "wide", cell: ({ reason }) => inWords(reason) },
              { title: "Count", kind: "number", cell: ({ count }) => count },
            ]}
          />
        </Card>
      )}
    </Page>
  );
}

function Verdict({ outcome, status }: Explained) {
  return (
    <span class="badges">
      <Badge tone={status >= 400 ? "bad" : outcome === "accepted" ? "good" : "quiet"}>{outcome}</Badge>
      <span class="soft">{status}</span>
    </span>
  );
}
