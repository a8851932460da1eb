import { type Selectable, sql, type Updateable } from "kysely";
import type { Status } from "../outcome.ts";
import { redact } from "../redaction.ts";
import { type Db, inChunks } from "./db.ts";
import type { Mode, RunsTable } from "./tables.ts";

export type Run = Selectable<RunsTable>;
export type RunChanges = Updateable<RunsTable>;

export const UNFINISHED: Status[] = ["queued", "held", "running"];

export function isRehearsal(mode: Mode): boolean {
  return mode === "rehearsal" || mode === "demo";
}

/** Whether such a run delivers, alerts and starts other jobs. */
export function reachesOut(mode: Mode): boolean {
  return mode === "real" || mode === "demo";
}

/** Names one attempt, in its processes' environment and in its scratch folder. */
export function attemptTag(run: Run): string {
  return `${run.id}-${run.attempt}`;
}

export function readRun(db: Db, id: string): Promise<Run | undefined> {
  return db.selectFrom("runs").selectAll().where("id", "=", id).executeTakeFirst();
}

/** Changes the run only if it is still in the attempt and status that the caller saw. Returns it as changed. */
export function updateRun(
  db: Db,
  run: Pick<Run, "id" | "attempt" | "status">,
  changes: RunChanges,
): Promise<Run | undefined> {
  return db
    .updateTable("runs")
    .set({ ...changes, ...(changes.message && { message: redact(changes.message) }) })
    .where("id", "=", run.id)
    .where("attempt", "=", run.attempt)
    .where("status", "=", run.status)
    .returningAll()
    .executeTakeFirst();
}

/** Running runs, and waiting ones that are kept for one process. */
export function ownedRuns(db: Db): Promise<Run[]> {
  return db.selectFrom("runs").selectAll().where("owner", "is not", null).execute();
}

export function runningRuns(db: Db): Promise<Run[]> {
  return db.selectFrom("runs").selectAll().where("status", "=", "running").execute();
}

/** In the order of `ids`. Many queries at once would queue for SQLite, in time that grows with their square. */
export async function readRuns(db: Db, ids: string[]): Promise<Run[]> {
  const runs = new Map<string, Run>();
  for (const chunk of inChunks(ids)) {
    for (const run of await db.selectFrom("runs").selectAll().where("id", "in", chunk).execute())
      runs.set(run.id, run);
  }
  return ids.flatMap((id) => runs.get(id) ?? []);
}

export async function hasRuns(db: Db, statuses: readonly Status[], event?: string): Promise<boolean> {
  const any = db.selectFrom("runs").select("seq").where("status", "in", statuses).limit(1);
  return (await (event ? any.where("event", "=", event) : any).executeTakeFirst()) !== undefined;
}

export function runsOfEvent(db: Db, event: string): Promise<Run[]> {
  return db.selectFrom("runs").selectAll().where("event", "=", event).orderBy("seq").execute();
}

export function runsOfJob(db: Db, job: string, statuses: Status[]): Promise<Run[]> {
  return db
    .selectFrom("runs")
    .selectAll()
    .where("job", "=", job)
    .where("status", "in", statuses)
    .orderBy("seq")
    .execute();
}

/** The real runs of this job and item up to its date, newest first. A rerun of an old slot takes its place by date. */
function runsUpTo(db: Db, { job, item, date }: Run) {
  return db
    .selectFrom("runs")
    .where("job", "=", job)
    .where("item", "=", item)
    .where("date", "<=", date)
    .where("mode", "in", ["real", "demo"])
    .where("started_at", "is not", null)
    .orderBy("date", "desc")
    .orderBy("seq", "desc");
}

/** The id of the run whose result is this one's `{{previous}}`. */
export async function previousSuccess(db: Db, run: Run): Promise<string | undefined> {
  const previous = await runsUpTo(db, run)
    .select("id")
    .where("status", "=", "succeeded")
    .limit(1)
    .executeTakeFirst();
  return previous?.id;
}

/**
 * What was prepared for the latest good run of this job and item, its result delivered or on its way.
 * A run that was itself skipped as unchanged does not count: the result that it relied on may since have been lost.
 */
export async function lastGoodHash(db: Db, run: Run): Promise<string | null | undefined> {
  const good = await runsUpTo(db, run)
    .select("prepared_hash")
    .where(sql<boolean>`(
      status in ('succeeded', 'awaiting_approval')
      or (status in ('queued', 'held') and stage != 'agent')
      or (status = 'skipped' and (prepared_hash is null or turns > 0))
    )`)
    .limit(1)
    .executeTakeFirst();
  return good?.prepared_hash;
}

export async function countStarts(db: Db, job: string, since: number): Promise<number> {
  const { starts } = await db
    .selectFrom("runs")
    .select(sql<number>`count(*)`.as("starts"))
    .where("job", "=", job)
    .where("started_at", ">", since)
    .where("mode", "!=", "rehearsal")
    .executeTakeFirstOrThrow();
  return starts;
}

/** Removes an event that never started, with its inputs. */
export async function deleteEvent(db: Db, event: string): Promise<void> {
  await db.deleteFrom("runs").where("event", "=", event).execute();
  await db.deleteFrom("files").where("owner", "=", event).execute();
}

/** The job's failed runs that no later success of the same item has overtaken. */
export function standingFailures(db: Db, job: string): Promise<Run[]> {
  const lastSuccess = sql<number>`(
    select coalesce(max(seq), 0) from runs as later
    where later.job = runs.job and later.status = 'succeeded' and later.item = runs.item and later.mode = 'real'
  )`;
  return db
    .selectFrom("runs")
    .selectAll()
    .where("job", "=", job)
    .where("status", "=", "failed")
    .where("mode", "=", "real")
    .where("pruned", "=", 0)
    .where("seq", ">", lastSuccess)
    .orderBy("seq")
    .execute();
}

/** The items whose last failure no later run has made good. A skipped run delivers no stranded result. */
export async function failingItems(db: Db, job: string): Promise<string[]> {
  const { rows } = await sql<{ item: string }>`
    select item from runs as failed
    where pruned = 0 and seq in (
      select max(seq) from runs where job = ${job} and status = 'failed' and mode in ('real', 'demo') group by item
    ) and not exists (
      select 1 from runs as later
      where later.job = failed.job and later.item = failed.item and later.seq > failed.seq
        and later.status in ('succeeded', 'skipped') and later.mode in ('real', 'demo')
        and (later.status = 'succeeded' or failed.stage = 'agent')
    )`.execute(db);
  return rows.map(({ item }) => item);
}
