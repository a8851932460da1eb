import type { Db } from "./db.ts";
import type { SignalDetails } from "./signals.ts";

/** One subject's trouble, from its first problem until it has been well for a while. */
export interface Incident {
  latest: SignalDetails;
  since: number;
  failures: number;
  failedAt: number;
  /** Set while the subject is well. */
  recoveredAt?: number | undefined;
  /** It failed again soon after it had recovered, so its next recovery has to last to be believed. */
  flapping: boolean;
  /** The causes that people have heard of. */
  causes: string[];
  /** Alerts since the last reminder. */
  alerts: number;
  reminders: number;
  toldAt: number;
}

export interface IncidentsTable {
  subject: string;
  /** When it needs attention, even if no signal comes. */
  due_at: number;
  /** JSON: an Incident. */
  incident: string;
}

export async function readIncident(db: Db, subject: string): Promise<Incident | undefined> {
  const row = await db
    .selectFrom("incidents")
    .select("incident")
    .where("subject", "=", subject)
    .executeTakeFirst();
  return row && JSON.parse(row.incident);
}

export async function saveIncident(db: Db, incident: Incident, dueAt: number): Promise<void> {
  const content = { due_at: dueAt, incident: JSON.stringify(incident) };
  await db
    .insertInto("incidents")
    .values({ subject: incident.latest.subject, ...content })
    .onConflict((conflict) => conflict.column("subject").doUpdateSet(content))
    .execute();
}

export async function forgetIncident(db: Db, subject: string): Promise<void> {
  await db.deleteFrom("incidents").where("subject", "=", subject).execute();
}

export async function dueIncidents(db: Db, now: number): Promise<Incident[]> {
  const rows = await db.selectFrom("incidents").select("incident").where("due_at", "<=", now).execute();
  return rows.map(({ incident }) => JSON.parse(incident));
}

export type OpenIncident = SignalDetails & Pick<Incident, "since" | "failures" | "flapping">;

/** What is wrong now, oldest first. */
export async function openIncidents(db: Db): Promise<OpenIncident[]> {
  return (await dueIncidents(db, Number.MAX_SAFE_INTEGER))
    .filter(({ recoveredAt }) => recoveredAt === undefined)
    .map(({ latest, since, failures, flapping }) => ({ ...latest, since, failures, flapping }))
    .sort((a, b) => a.since - b.since);
}
