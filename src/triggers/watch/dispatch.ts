import type { Runtime } from "../../runtime.ts";
import { type Db, transact } from "../../store/db.ts";
import { addEvents } from "../../store/events.ts";
import { addSignal } from "../../store/signals.ts";
import { busyJobs } from "../../store/trigger-runs.ts";
import { forgetWatchedFiles, readWatchedFiles, writeWatchedFiles } from "../../store/watched-files.ts";
import type { Change, Findings } from "./changes.ts";
import { eventFor, limitNotices } from "./event.ts";
import { traceOrigins } from "./origin.ts";
import type { Watch } from "./watch.ts";

/** The most runs in a row that can each start the next through files. */
export const LONGEST_CHAIN = 8;

export interface Dispatched {
  outcome: "queued" | "nothing" | "busy" | "loop";
  /** The paths of changes that the job has not heard of yet. */
  kept: string[];
}

/** Stores the event and the files' new hashes together, so that a crash can neither lose nor repeat a change. */
export async function dispatch(runtime: Runtime, watch: Watch, found: Findings): Promise<Dispatched> {
  const { job, key, trigger } = watch;
  let signalled = false;
  const dispatched = await transact(runtime.db, async (db): Promise<Dispatched> => {
    if ((await busyJobs(db, key.machine, [job.name])).size > 0) return { outcome: "busy", kept: [] };
    await writeWatchedFiles(db, key, found.touched);
    const unheard = await stillUnheard(db, watch, found.changes);
    const originOf = await traceOrigins(db, runtime.project, watch, unheard);
    await remember(
      db,
      watch,
      unheard.filter((change) => originOf(change) === "own"),
    );
    const changes = unheard.filter((change) => originOf(change) !== "own");
    const kept = changes.map(({ path }) => path);
    const causes = changes.filter(({ now }) => now || trigger.deletions);
    if (causes.length === 0) return { outcome: "nothing", kept };
    // One change that no run can have made shows that this is not a loop.
    const depth = causes.reduce((least, change) => Math.min(least, Number(originOf(change))), LONGEST_CHAIN);
    if (depth === LONGEST_CHAIN) return { outcome: "loop", kept };
    await addEvents(db, [eventFor(watch, changes, depth)]);
    await remember(db, watch, changes);
    for (const notice of limitNotices(watch, changes, found.overflow)) {
      await addSignal(db, notice);
      signalled = true;
    }
    return { outcome: "queued", kept: [] };
  });
  if (dispatched.outcome === "queued") runtime.nudges.emit("queued");
  if (signalled) runtime.nudges.emit("signalled");
  return dispatched;
}

/** Leaves out what another daemon on this machine has stored in the meantime. */
async function stillUnheard(db: Db, { key }: Watch, changes: Change[]): Promise<Change[]> {
  const known = await readWatchedFiles(
    db,
    key,
    changes.map(({ name }) => name),
  );
  return changes.filter(({ name, now }) => known.get(name)?.hash !== now?.hash);
}

async function remember(db: Db, { key }: Watch, changes: Change[]): Promise<void> {
  const present = changes.flatMap(({ name, now }) =>
    now ? [{ path: name, stamp: now.stamp, hash: now.hash, hashed_at: Date.now() }] : [],
  );
  const deleted = changes.flatMap(({ name, now }) => (now ? [] : [name]));
  await writeWatchedFiles(db, key, present);
  await forgetWatchedFiles(db, key, deleted);
}
