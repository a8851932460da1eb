import type { Project } from "../config/project.ts";
import type { Outcome } from "../outcome.ts";
import { reapTag } from "../process/tree.ts";
import type { Runtime } from "../runtime.ts";
import { removeScratch } from "../scratch.ts";
import type { Db } from "../store/db.ts";
import { announcePresence, type Presence } from "../store/presence.ts";
import { attemptTag, type Run } from "../store/runs.ts";
import { ONE_MACHINE, type Placement } from "./placement.ts";

/** This process among those that take runs from one store. `cluster/` has the kind for several machines. */
export interface Member extends Presence {
  /** The store for its runs, which waits out a lost connection until `stopWaiting`. */
  db: Db;
  stopWaiting(): void;
  /** Call it under the store's lock. */
  survey(db: Db, project: Project): Promise<Placement>;
  /** Does one attempt's work, and stops it before another process could take the run over. */
  supervise(run: Run, abort: AbortController, work: () => Promise<Outcome>): Promise<Outcome>;
  /** Ends what a dead process's attempt left on this machine. */
  reap(run: Run): Promise<void>;
}

export function loneMember({ db, project }: Runtime): Member {
  return {
    ...announcePresence(project.stateFolder),
    db,
    stopWaiting() {},
    survey: async () => ONE_MACHINE,
    supervise: (_run, _abort, work) => work(),
    reap: (run) => reapAttempt(attemptTag(run)),
  };
}

export async function reapAttempt(tag: string): Promise<void> {
  await reapTag(tag);
  await removeScratch(tag);
}
