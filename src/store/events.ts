import { randomInt } from "node:crypto";
import type { Job } from "../config/job.ts";
import { redact } from "../redaction.ts";
import { dateIn } from "../time.ts";
import { type Db, inChunks, transact } from "./db.ts";
import { addFiles, type StoredFile } from "./files.ts";
import type { RunsTable, Trigger } from "./tables.ts";

/** The finest that fits in seven letters. */
const ID_TICK_MS = 32;

export interface NewEvent {
  job: Job;
  trigger: Trigger;
  summary: string;
  /** The scheduled slot's date; by default today, in the job's zone. */
  date?: string | undefined;
  /** The one called `input.*` is `{{input}}`. Any others go in folders beside it. */
  inputs?: StoredFile[];
  /** By default, all of the job's items. */
  items?: string[] | undefined;
  depth?: number;
  mode?: RunsTable["mode"];
  /** Keeps the runs for one process. */
  owner?: string;
  /** Keeps the runs for the node that has their files. */
  node?: string;
}

/** Stores events, each as one queued run per item. Returns each event's run ids. */
export async function addEvents(db: Db, events: NewEvent[], now = Date.now()): Promise<string[][]> {
  const stored = events.map((event) => {
    const id = newId(now);
    const { job, trigger, depth = 0, mode = "real", owner = null, node = "", inputs = [] } = event;
    const shared = {
      event: id,
      job: job.name,
      trigger,
      summary: redact(event.summary)
        .replace(/\p{Cc}/gu, " ")
        .slice(0, 200),
      date: event.date ?? dateIn(now, job.on.cron?.timezone),
      depth,
      mode,
      owner,
      node,
      fingerprint: job.fingerprint,
      created_at: now,
      status: "queued" as const,
    };
    const items = event.items ?? job.items?.map(({ name }) => name) ?? [""];
    return {
      runs: items.map((item, index) => ({ ...shared, item, id: index === 0 ? id : newId(now) })),
      files: inputs.map((file) => ({ owner: id, kind: "input" as const, ...file })),
    };
  });
  await transact(db, async (db) => {
    for (const runs of inChunks(stored.flatMap(({ runs }) => runs)))
      await db.insertInto("runs").values(runs).execute();
    await addFiles(
      db,
      stored.flatMap(({ files }) => files),
    );
  });
  return stored.map(({ runs }) => runs.map(({ id }) => id));
}

/** Starts with the time, which keeps index pages together, and is short enough to type. */
function newId(now: number): string {
  return (
    Math.floor(now / ID_TICK_MS).toString(36) +
    randomInt(36 ** 8)
      .toString(36)
      .padStart(8, "0")
  );
}
