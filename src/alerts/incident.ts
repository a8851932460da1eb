import type { Incident } from "../store/incidents.ts";
import type { SignalDetails } from "../store/signals.ts";
import { DAY, formatDuration, HOUR, utcTime } from "../time.ts";
import type { News } from "./news.ts";

/** An incident's next state, if it goes on, and what people hear of the change. */
export interface Turn {
  incident?: Incident;
  news?: News;
}

export const REMINDER = 6 * HOUR;

/** A subject that has been well for this long starts afresh. */
const SETTLED = HOUR;

/** Between two reminders. Further causes wait for the next one. */
const MOST_ALERTS = 4;
const MOST_CAUSES = 50;

export function onProblem(before: Incident | undefined, problem: SignalDetails, now: number): Turn {
  const seen = { latest: problem, failedAt: now, recoveredAt: undefined };
  const alert: News = { ...problem, kind: "failure" };
  if (!before || hasSettled(before, now)) {
    const told = { causes: [problem.cause], alerts: 1, reminders: 0, toldAt: now };
    return { incident: { ...seen, ...told, since: now, failures: 1, flapping: false }, news: alert };
  }

  const incident = { ...before, ...seen, failures: before.failures + 1 };
  if (!before.causes.includes(problem.cause) && before.alerts < MOST_ALERTS) {
    const causes = [...before.causes, problem.cause].slice(-MOST_CAUSES);
    return { incident: { ...incident, causes, alerts: before.alerts + 1, toldAt: now }, news: alert };
  }
  if (before.recoveredAt === undefined || before.flapping) return { incident };

  const detail = `${problem.detail}\n\nIt fails on and off. Apart from reminders, the next message comes once it has been well for an hour.`;
  return {
    incident: { ...incident, flapping: true, toldAt: now },
    news: { ...alert, title: `Flapping: ${problem.title}`, detail },
  };
}

export function onRecovery(before: Incident, now: number): Turn {
  if (before.recoveredAt !== undefined) return { incident: before };
  const incident = { ...before, recoveredAt: now };
  return before.flapping ? { incident } : { incident, news: recovery(incident, now) };
}

/** What time alone brings, once `dueAt` has come. */
export function onDue(before: Incident, now: number): Turn {
  if (before.recoveredAt !== undefined)
    return before.flapping ? { news: recovery(before, before.recoveredAt) } : {};
  const { latest, reminders, since } = before;
  return {
    incident: { ...before, alerts: 0, reminders: reminders + 1, toldAt: now },
    news: {
      ...latest,
      kind: "failure",
      isReminder: true,
      title: `Unresolved for ${formatDuration(now - since)}: ${latest.title}`,
      detail: `${latest.detail}\n\n${history(before)}`,
    },
  };
}

export function dueAt({ recoveredAt, failedAt, toldAt, reminders }: Incident): number {
  if (recoveredAt !== undefined) return recoveredAt + SETTLED;
  if (failedAt > toldAt) return toldAt + (reminders < 3 ? REMINDER : DAY);
  // Nothing has happened since, as when a weekly job fails once.
  return toldAt + (reminders === 0 ? DAY : 7 * DAY);
}

function hasSettled({ recoveredAt }: Incident, now: number): boolean {
  return recoveredAt !== undefined && now >= recoveredAt + SETTLED;
}

function recovery(incident: Incident, at: number): News {
  const { subject, cause, job, title } = incident.latest;
  const name = subject === `job:${job}` ? job : subject.replace(":", " ");
  const detail = `Over after ${formatDuration(at - incident.since)}: ${title}\n${history(incident)}`;
  return { kind: "recovery", subject, cause, job, title: `Recovered: ${name}`, detail };
}

function history({ failures, since }: Incident): string {
  return failures === 1
    ? `It began at ${utcTime(since)}.`
    : `Seen ${failures} times since ${utcTime(since)}.`;
}
