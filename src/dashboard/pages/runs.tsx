import type { Project } from "../../config/project.ts";
import { formatUsd } from "../../money.ts";
import { findRuns, type RunView } from "../../operations/runs.ts";
import { STATUSES } from "../../outcome.ts";
import type { Runtime } from "../../runtime.ts";
import type { RunFilter } from "../../store/history.ts";
import { formatDuration, SECOND } from "../../time.ts";
import { Empty, Heading, Page } from "../parts/page.tsx";
import { Table } from "../parts/table.tsx";
import { inWords, Outcome, Time } from "../parts/widgets.tsx";
import { runPath, runsPath } from "../paths.ts";

const PAGE = 50;

export async function runsPage({ db, project }: Runtime, query: Record<string, string>) {
  const { job } = query;
  const filter = {
    job,
    // The form still holds the last job's item when another job is chosen.
    item: itemsOf(project, job).find((name) => name === query.item),
    status: STATUSES.find((status) => status === query.status),
    before: /^\d{1,15}$/.test(query.before ?? "") ? Number(query.before) : undefined,
    limit: PAGE + 1,
  };
  const found = await findRuns(db, filter);
  const runs = found.slice(0, PAGE);

  return (
    <Page title="Runs" tab="Runs" refresh={5 * SECOND}>
      <Heading title="Runs">
        <Filters project={project} filter={filter} />
      </Heading>
      <section class="card">
        {runs.length > 0 ? <RunTable runs={runs} /> : <Empty>No runs match.</Empty>}
      </section>
      <nav class="actions" aria-label="Pages">
        {filter.before ? (
          <a class="button" href={runsPath({ ...filter, before: undefined })}>
            Newest
          </a>
        ) : null}
        {found.length > PAGE && (
          <a class="button" href={runsPath({ ...filter, before: runs.at(-1)?.seq })}>
            Older
          </a>
        )}
      </nav>
    </Page>
  );
}

function itemsOf({ jobs }: Project, job = ""): string[] {
  return jobs.get(job)?.items?.map(({ name }) => name) ?? [];
}

function Filters({ project, filter: { job, item, status } }: { project: Project; filter: RunFilter }) {
  const jobs = new Set([...project.jobs.keys(), ...project.broken.keys(), ...(job ? [job] : [])]);
  const items = itemsOf(project, job);
  return (
    <form class="actions" action="/runs">
      <Choice name="job" any="All jobs" options={[...jobs]} chosen={job} />
      {items.length > 0 && <Choice name="item" any="All items" options={items} chosen={item} />}
      <Choice name="status" any="Any status" options={STATUSES} chosen={status} />
      <button type="submit">Filter</button>
    </form>
  );
}

function Choice(props: {
  name: string;
  any: string;
  options: readonly string[];
  chosen: string | undefined;
}) {
  const { name, any, options, chosen } = props;
  return (
    <select name={name} aria-label={name}>
      <option value="">{any}</option>
      {options.map((option) => (
        <option value={option} selected={option === chosen}>
          {name === "status" ? inWords(option) : option}
        </option>
      ))}
    </select>
  );
}

function RunTable({ runs }: { runs: RunView[] }) {
  return (
    <Table
      rows={runs}
      columns={[
        {
          title: "Run",
          kind: "wide",
          cell: ({ id, job, item, trigger, summary }) => (
            <>
              <a class="name" href={runPath(id)}>
                {job}
                {item && ` / ${item}`}
              </a>
              <small>
                {trigger} · {summary}
              </small>
            </>
          ),
        },
        { title: "Outcome", cell: (run) => <Outcome run={run} /> },
        { title: "Queued", cell: ({ created_at }) => <Time at={created_at} /> },
        { title: "Took", kind: "number", cell: (run) => durationOf(run) ?? "–" },
        { title: "Turns", kind: "number", cell: ({ turns }) => turns },
        { title: "Cost", kind: "number", cell: ({ usd }) => formatUsd(usd) },
      ]}
    />
  );
}

export function durationOf({ started_at, finished_at }: RunView): string | undefined {
  return started_at && finished_at
    ? formatDuration(Date.parse(finished_at) - Date.parse(started_at))
    : undefined;
}
