import type { JournalLine, RunDetails } from "../../operations/runs.ts";
import { counted } from "../../words.ts";
import { Card } from "./page.tsx";
import { Badge, inWords, STATUS_TONES, type Tone } from "./widgets.tsx";

const CALL_TONES: Record<JournalLine["outcome"], Tone> = {
  ok: "good",
  error: "bad",
  denied: "bad",
  unfinished: "warn",
};

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export function Timeline({ created_at, started_at, finished_at, status, tool_calls }: RunDetails) {
  const milestone = (time: string | null, text: string, tone: Tone = "quiet") =>
    time ? [{ time, tone, what: text }] : [];
  const calls = tool_calls.map(({ time, tool, outcome }) => ({
    time,
    tone: CALL_TONES[outcome],
    what: (
      <>
        <code>{tool}</code> {outcome !== "ok" && <Badge tone={CALL_TONES[outcome]}>{outcome}</Badge>}
      </>
    ),
  }));
  // `started_at` is that of the latest attempt, which may come after the calls of an earlier one.
  const steps = [
    ...milestone(created_at, "queued"),
    ...milestone(started_at, "started"),
    ...calls,
    ...milestone(finished_at, inWords(status), STATUS_TONES[status]),
  ].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

  return (
    <Card title="Timeline" note={counted(calls.length, "tool call")}>
      <ol class="timeline">
        {steps.map(({ time, tone, what }) => (
          <li class={tone}>
            <time datetime={time}>{clock.format(new Date(time))}</time>
            <span>{what}</span>
          </li>
        ))}
        {!finished_at && status !== "queued" && (
          <li class={STATUS_TONES[status]}>
            <time>now</time>
            <span>{inWords(status)}</span>
          </li>
        )}
      </ol>
    </Card>
  );
}
