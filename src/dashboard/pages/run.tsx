import { formatUsd } from "../../money.ts";
import { describeRun, filesOfRun, pendingDeliveries, type RunDetails } from "../../operations/runs.ts";
import type { Runtime } from "../../runtime.ts";
import { SECOND } from "../../time.ts";
import type { GuardReport } from "../../verdict/evidence.ts";
import { counted } from "../../words.ts";
import { Card, Empty, Page } from "../parts/page.tsx";
import { Files, Inputs, Text } from "../parts/run-files.tsx";
import { Facts } from "../parts/table.tsx";
import { Timeline } from "../parts/timeline.tsx";
import { Action, Outcome, Prose, STATUS_TONES, Time } from "../parts/widgets.tsx";
import { runPath, runsPath } from "../paths.ts";
import { durationOf } from "./runs.tsx";

export async function runPage({ db, project }: Runtime, id: string) {
  const run = await describeRun(db, id);
  const files = await filesOfRun(db, id);
  const { job, item, status, message, warnings, result, rendered } = run;
  const title = item ? `${job} / ${item}` : job;
  const destinations = pendingDeliveries(project, run).join("; ");
  const isRendered = rendered !== null && rendered !== result;

  return (
    <Page
      title={title}
      tab="Runs"
      refresh={run.finished_at ? undefined : (status === "awaiting_approval" ? 5 : 1) * SECOND}
    >
      <header class="heading">
        <div>
          <h1>
            <a href={runsPath({ job, item: item ?? undefined })}>{title}</a> <Outcome run={run} />
          </h1>
          <p class="soft">
            <code>{run.id}</code> · {counted(run.turns, "turn")} · {formatUsd(run.usd)}
          </p>
        </div>
        <Controls {...run} />
      </header>
      <div class="concerns">
        {run.rehearsal && <p class="callout quiet">A rehearsal: a scripted model answered, at no cost.</p>}
        {destinations && <p class="callout quiet">Once approved, it goes to: {destinations}</p>}
        {message && (
          <div class={`callout ${STATUS_TONES[status]}`}>
            <Prose text={message} />
          </div>
        )}
        {warnings.map((warning) => (
          <div class="callout warn">
            <Prose text={warning} />
          </div>
        ))}
      </div>
      <div class="columns">
        <div>
          {isRendered && (
            <Card title="Rendered for delivery">
              <Text text={rendered} />
            </Card>
          )}
          <Card title="Result">
            {result ? (
              <Text text={result} />
            ) : (
              <Empty>{run.finished_at ? "No result is stored." : "No result yet."}</Empty>
            )}
          </Card>
          <Timeline {...run} />
          <Inputs files={files} />
        </div>
        <div>
          <Trigger {...run} />
          <Guard guard={run.guard} />
          <Files run={run.id} files={files} />
        </div>
      </div>
    </Page>
  );
}

function Controls({ id, status, finished_at, rehearsal }: RunDetails) {
  const path = (action: string) => `${runPath(id)}/${action}`;
  const isReplay = status === "succeeded" || status === "skipped";
  const retryQuestion = isReplay
    ? "Run this event again? It costs a new run, and its result is delivered again."
    : "Go on with this run from where it ended? A delivery whose outcome is unknown is repeated.";
  return (
    <div class="actions">
      {status === "awaiting_approval" && (
        <>
          <Action path={path("approve")} confirm="Approve this result, and deliver it?" primary>
            Approve
          </Action>
          <Action path={path("reject")} confirm="Reject this result? It will not be delivered.">
            Reject
          </Action>
        </>
      )}
      {!finished_at && status !== "awaiting_approval" && (
        <Action path={path("cancel")} confirm="Cancel this run?">
          Cancel
        </Action>
      )}
      {finished_at && !rehearsal && (
        <Action path={path("retry")} confirm={retryQuestion}>
          {isReplay ? "Run again" : "Retry"}
        </Action>
      )}
    </div>
  );
}

function Trigger(run: RunDetails) {
  const { trigger, summary, date, created_at, attempts, exit_code } = run;
  return (
    <Card title="Details">
      <Facts
        facts={{
          Trigger: trigger,
          Event: summary,
          "For the date": date,
          Queued: <Time at={created_at} />,
          Took: durationOf(run),
          Node: run.node,
          Attempts: attempts > 1 && String(attempts),
          "Exit code": exit_code?.toString(),
        }}
      />
    </Card>
  );
}

function Guard({ guard }: { guard: GuardReport | null }) {
  const listed = (names: string[]) => names.join(", ") || "none";
  return (
    <Card title="Guard" note="As the CLI reported it">
      {guard ? (
        <Facts
          facts={{
            "Claude Code": guard.version,
            "Paid by": guard.credential,
            Tools: listed(guard.tools),
            "Deny rules": String(guard.denyRules),
            Hooks: listed(guard.hooks),
            Sandbox: guard.sandbox ? "on" : "off",
            "MCP servers": listed(Object.keys(guard.mcp)),
          }}
        />
      ) : (
        <Empty>The agent has not been started.</Empty>
      )}
    </Card>
  );
}
