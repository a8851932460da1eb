import type { StatusReport } from "../../operations/status.ts";
import { counted } from "../../words.ts";
import { runPath, runsPath } from "../paths.ts";
import { Prose, Relative, type Tone } from "./widgets.tsx";

interface Concern {
  tone: Tone;
  title: string;
  detail?: string;
  since?: number;
  link?: { href: string; text: string } | undefined;
}

const LONGEST_DETAIL = 400;

/** All that waits for a person, the gravest first. `problem` is the daemon's own. */
export function concernsOf({ incidents, dead_channels, jobs }: StatusReport, problem?: string): Concern[] {
  const concerns: Concern[] = problem
    ? [{ tone: "bad", title: "The daemon is unwell", detail: problem }]
    : [];
  for (const { subject, title, detail, since, run } of incidents) {
    if (subject.startsWith("channel:")) continue;
    concerns.push({
      tone: "bad",
      title,
      detail,
      since,
      link: run && { href: runPath(run.id), text: "See the run" },
    });
  }
  for (const { channel, undelivered, since, error } of dead_channels) {
    concerns.push({
      tone: "bad",
      title: `${counted(undelivered, "alert")} did not reach ${channel}`,
      detail: error,
      since,
    });
  }
  for (const { name, awaiting_approval } of jobs) {
    if (awaiting_approval === 0) continue;
    const link = { href: runsPath({ job: name, status: "awaiting_approval" }), text: "Review" };
    concerns.push({
      tone: "warn",
      title: `${name} has ${counted(awaiting_approval, "result")} to approve`,
      link,
    });
  }
  return concerns;
}

export function Attention({ concerns }: { concerns: Concern[] }) {
  return (
    <ul class="concerns" aria-label="Needs attention">
      {concerns.map(({ tone, title, detail, since, link }) => (
        <li class={`callout ${tone}`}>
          <div>
            <b>{title}</b>
            {since && (
              <span class="soft">
                {" · began "}
                <Relative at={since} />
              </span>
            )}
            {detail && (
              <Prose text={detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}…` : detail} />
            )}
          </div>
          {link && <a href={link.href}>{link.text}</a>}
        </li>
      ))}
    </ul>
  );
}
