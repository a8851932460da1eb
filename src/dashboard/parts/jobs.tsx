import type { Job } from "../../config/job.ts";
import { formatUsd } from "../../money.ts";
import type { RunView } from "../../operations/runs.ts";
import type { StatusReport } from "../../operations/status.ts";
import { counted } from "../../words.ts";
import { runPath, runsPath } from "../paths.ts";
import { Card, Empty } from "./page.tsx";
import { Table } from "./table.tsx";
import { Action, Badge, inWords, Relative, Spent, STATUS_TONES, type Tone } from "./widgets.tsx";

export type JobRow = StatusReport["jobs"][number] & {
  config: Job;
  hasIncident: boolean;
  /** Newest first. */
  recent: RunView[];
};

export function Jobs({ jobs, allPaused }: { jobs: JobRow[]; allPaused: boolean }) {
  return (
    <Card title="Jobs">
      {jobs.length === 0 ? (
        <Empty>There are no jobs yet. Add a file to jobs/, and reload the daemon.</Empty>
      ) : (
        <Table
          rows={jobs}
          columns={[
            { title: "Job", kind: "wide", cell: (job) => <Name {...job} /> },
            { title: "Health", cell: (job) => <Health {...job} /> },
            { title: "Recent runs", cell: ({ recent }) => <RecentRuns runs={recent} /> },
            {
              title: "Next run",
              cell: ({ next }) => (next ? <Relative at={next} /> : <span class="soft">–</span>),
            },
            { title: "Today", cell: ({ spend }) => <Spent {...spend.day} /> },
            {
              title: "Actions",
              kind: "controls",
              cell: (job) => <Controls job={job} allPaused={allPaused} />,
            },
          ]}
        />
      )}
    </Card>
  );
}

function Name({ name, triggers, config: { items } }: JobRow) {
  return (
    <>
      <a class="name" href={runsPath({ job: name })}>
        {name}
      </a>
      <small>{[...triggers, ...(items ? [counted(items.length, "item")] : [])].join(" · ")}</small>
    </>
  );
}

function Health(job: JobRow) {
  const [tone, word] = healthOf(job);
  const activity = (["running", "queued", "held", "awaiting_approval"] as const).flatMap((state) =>
    job[state] > 0 ? `${job[state]} ${inWords(state)}` : [],
  );
  return (
    <>
      <span class="badges">
        <Badge tone={tone}>{word}</Badge>
        {job.last?.rehearsal && <span class="tag">rehearsal</span>}
      </span>
      {activity.length > 0 && <small>{activity.join(", ")}</small>}
    </>
  );
}

function healthOf({ paused, held, hasIncident, last }: JobRow): [Tone, string] {
  if (paused) return ["warn", "paused"];
  if (held > 0) return ["warn", "held"];
  if (hasIncident || last?.status === "failed") return ["bad", "failing"];
  return last ? ["good", "healthy"] : ["quiet", "no result yet"];
}

/** A mark for each, oldest first. The keyboard passes them by: the job's name leads to the same runs. */
function RecentRuns({ runs }: { runs: RunView[] }) {
  const [newest] = runs;
  if (!newest) return <span class="soft">–</span>;
  const rehearsals = runs.filter(({ rehearsal }) => rehearsal).length;
  return (
    <>
      <span class="marks">
        {runs.toReversed().map(({ id, item, status, rehearsal }) => (
          <a
            href={runPath(id)}
            class={`${STATUS_TONES[status]}${rehearsal ? " hollow" : ""}`}
            tabindex={-1}
            title={[item, inWords(status), rehearsal && "rehearsal"].filter(Boolean).join(", ")}
          >
            <span class="unseen">{inWords(status)}</span>
          </a>
        ))}
      </span>
      <small>
        <Relative at={newest.created_at} />
        {rehearsals > 0 && ` · ${counted(rehearsals, "rehearsal")}`}
      </small>
    </>
  );
}

function Controls({ job: { name, paused, config }, allPaused }: { job: JobRow; allPaused: boolean }) {
  const runs = config.items?.length ?? 1;
  const stakes = [
    `Run ${name} now${config.items ? `, for ${counted(runs, "item")}` : ""}?`,
    `Its limit is ${formatUsd(runs * config.limits.usd)}.`,
    config.deliver.length > 0 && !config.approve ? "Its result will be delivered." : "",
  ];
  return (
    <div class="actions">
      <Action path={`/jobs/${name}/run`} about={name} confirm={stakes.join(" ").trim()}>
        Run now
      </Action>
      {!allPaused && (
        <Action path={`/jobs/${name}/${paused ? "resume" : "pause"}`} about={name}>
          {paused ? "Resume" : "Pause"}
        </Action>
      )}
    </div>
  );
}
