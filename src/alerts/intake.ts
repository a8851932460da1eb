import type { Project } from "../config/project.ts";
import type { Runtime } from "../runtime.ts";
import { type Db, transact } from "../store/db.ts";
import { dueIncidents, forgetIncident, readIncident, saveIncident } from "../store/incidents.ts";
import { channelsAwaiting, hurry } from "../store/outbox.ts";
import { type Signal, type SignalDetails, takeSignals } from "../store/signals.ts";
import { readStream, saveStream, takeDueStreams } from "../store/streams.ts";
import { rememberClientChannels } from "./client-channels.ts";
import { enqueue } from "./enqueue.ts";
import { dueAt, onDue, onProblem, onRecovery, type Turn } from "./incident.ts";
import { logNews, type News } from "./news.ts";
import { channelSubject, channelsFor } from "./routing.ts";
import { type Flow, onItem, onStreamDue, streamDueAt } from "./stream.ts";

const SIGNALS_AT_ONCE = 200;

/** Turns stored signals, and the passing of time, into messages in the outbox. Says whether more signals may wait. */
export async function takeInNews({ db, project, log }: Runtime, now = Date.now()): Promise<boolean> {
  rememberClientChannels(project);
  const { told, repeats, isFull } = await transact(db, async (db) => {
    const signals = await takeSignals(db, SIGNALS_AT_ONCE);
    const told: News[] = [];
    const repeats = new Map<string, SignalDetails>();
    for (const signal of signals) {
      const news = await hear(db, project, signal, now);
      if (news) told.push(news);
      else if (signal.kind === "problem") repeats.set(`${signal.subject} ${signal.cause}`, signal);
    }
    told.push(...(await review(db, project, now)));

    for (const news of told) await enqueue(db, news, channelsFor(news, project), now);
    // A repeat stays quiet because people know already. Where they do not, it is the cue for another try.
    for (const { subject } of repeats.values()) {
      for (const channel of await channelsAwaiting(db, subject))
        await hurry(db, ["refused", "unreachable"], channel);
    }
    return { told, repeats, isFull: signals.length === SIGNALS_AT_ONCE };
  });
  for (const news of told) logNews(log, news);
  for (const problem of repeats.values())
    logNews(log, { ...problem, kind: "failure", title: `Again: ${problem.title}` });
  return isFull;
}

async function hear(db: Db, project: Project, signal: Signal, now: number): Promise<News | undefined> {
  const { kind, subject } = signal;
  if (kind === "recovery") {
    const incident = await readIncident(db, subject);
    return incident && keepTurn(db, subject, onRecovery(incident, now));
  }
  if (kind === "problem")
    return keepTurn(db, subject, onProblem(await readIncident(db, subject), signal, now));
  if (kind === "success" && channelsFor({ ...signal, kind }, project).length === 0) return undefined;
  return keepFlow(db, onItem(await readStream(db, kind, subject), kind, signal, now));
}

async function review(db: Db, project: Project, now: number): Promise<News[]> {
  const told: (News | undefined)[] = [];
  for (const incident of await dueIncidents(db, now)) {
    const { latest } = incident;
    told.push(await keepTurn(db, latest.subject, isGone(project, latest) ? {} : onDue(incident, now)));
  }
  for (const stream of await takeDueStreams(db, now)) {
    const flow = onStreamDue(stream, now);
    if (flow) told.push(await keepFlow(db, flow));
  }
  return told.filter((news) => news !== undefined);
}

/** A job or channel that was removed will never recover, and needs no reminder. */
function isGone({ jobs, broken, settings }: Project, { job, subject }: SignalDetails): boolean {
  if (job !== undefined) return !jobs.has(job) && !broken.has(job);
  const ofChannels = Object.keys(settings.channels).map(channelSubject);
  return subject.startsWith(channelSubject("")) && !ofChannels.includes(subject);
}

async function keepTurn(db: Db, subject: string, { incident, news }: Turn) {
  await (incident ? saveIncident(db, incident, dueAt(incident)) : forgetIncident(db, subject));
  return news;
}

async function keepFlow(db: Db, { stream, news }: Flow) {
  await saveStream(db, stream, streamDueAt(stream));
  return news;
}
