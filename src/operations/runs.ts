import type { Project } from "../config/project.ts";
import { destinationsOf } from "../delivery/destinations.ts";
import { UsageError } from "../errors.ts";
import { toUsd } from "../money.ts";
import type { Db } from "../store/db.ts";
import { readFile, readFiles, type StoredFile } from "../store/files.ts";
import { listRuns, type RunFilter, readResults } from "../store/history.ts";
import { type JournalFilter, type JournalRow, readToolCalls } from "../store/journal.ts";
import { isRehearsal, type Run, readRun } from "../store/runs.ts";
import type { GuardReport } from "../verdict/evidence.ts";

export type RunView = ReturnType<typeof viewOf>;
export type RunDetails = Awaited<ReturnType<typeof describeRun>>;
export type JournalLine = ReturnType<typeof journalLine>;

/** A run as users see it: what `--json` prints. */
export function viewOf(run: Run, result?: string) {
  const { id, job, trigger, status, reason, message, hold, turns, summary, date, seq } = run;
  return {
    id,
    job,
    item: run.item || null,
    trigger,
    status,
    reason,
    message,
    hold,
    usd: toUsd(run.cost),
    turns,
    result: result ?? null,
    rehearsal: isRehearsal(run.mode),
    preview: run.mode === "preview",
    summary,
    date,
    warnings: JSON.parse(run.warnings) as string[],
    exit_code: run.exit_code,
    session: run.session,
    attempts: run.attempt,
    node: run.ran_on || null,
    created_at: new Date(run.created_at).toISOString(),
    started_at: isoOrNull(run.started_at),
    finished_at: isoOrNull(run.finished_at),
    seq,
  };
}

export async function viewsOf(db: Db, runs: Run[]): Promise<RunView[]> {
  const results = await readResults(db, runs);
  return runs.map((run) => viewOf(run, results.get(run.id)));
}

export async function findRuns(db: Db, filter: RunFilter, { withResults = false } = {}): Promise<RunView[]> {
  const runs = await listRuns(db, filter);
  return withResults ? viewsOf(db, runs) : runs.map((run) => viewOf(run));
}

export async function requireRun(db: Db, id: string): Promise<Run> {
  const run = await readRun(db, id.trim().toLowerCase());
  if (run) return run;
  throw new UsageError(`There is no run "${id}". \`runleash runs\` lists them.`);
}

export async function describeRun(db: Db, id: string) {
  const run = await requireRun(db, id);
  const toolCalls: JournalLine[] = [];
  for await (const lines of readJournal(db, { run: run.id })) toolCalls.push(...lines);
  return {
    ...viewOf(run, (await readFile(db, run.id, "result"))?.content.toString()),
    rendered: (await readFile(db, run.id, "rendered"))?.content.toString() ?? null,
    guard: run.guard ? (JSON.parse(run.guard) as GuardReport) : null,
    tool_calls: toolCalls,
    files: (await readFiles(db, run.id, "out")).map(({ name }) => name),
  };
}

/** Where the result will go if it is approved now. */
export function pendingDeliveries({ jobs }: Project, run: RunView): string[] {
  const job = jobs.get(run.job);
  return job && run.status === "awaiting_approval" ? destinationsOf(job, run) : [];
}

/** All that is stored of a run, named as it would lie in a folder. */
export async function filesOfRun(db: Db, id: string): Promise<StoredFile[]> {
  const run = await requireRun(db, id);
  const files = (await readFiles(db, run.event, "input")).map((file) => ({
    ...file,
    name: `inputs/${file.name}`,
  }));
  for (const kind of ["prepared", "transcript", "result", "rendered", "work", "out"] as const) {
    files.push(...(await readFiles(db, run.id, kind)));
  }
  return files;
}

export async function* readJournal(db: Db, filter: JournalFilter): AsyncGenerator<JournalLine[]> {
  for await (const rows of readToolCalls(db, filter)) yield rows.map(journalLine);
}

function journalLine({ at, job, item, run, session, tool, outcome, rehearsal }: JournalRow) {
  const time = new Date(at).toISOString();
  return {
    time,
    job,
    item: item || null,
    run,
    session,
    tool,
    allowed: outcome !== "denied",
    outcome,
    rehearsal: rehearsal === 1,
  };
}

function isoOrNull(at: number | null): string | null {
  return at === null ? null : new Date(at).toISOString();
}
