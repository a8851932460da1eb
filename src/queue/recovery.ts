import { failure, type Outcome } from "../outcome.ts";
import { reapTag } from "../process/tree.ts";
import type { Runtime } from "../runtime.ts";
import { removeScratch } from "../scratch.ts";
import type { Presence } from "../store/presence.ts";
import { attemptTag, ownedRuns, type Run } from "../store/runs.ts";
import { concludeAttempt, finishRun } from "./conclude.ts";

export const CANCELLED: Outcome = { status: "cancelled", message: "Cancelled on request." };

export function interruption(why: string): Outcome {
  return failure(
    "crash",
    `The run was interrupted: ${why}. Check whether it had changed anything, then retry it.`,
    { transient: true },
  );
}

/** Concludes the runs of processes that have died, once all that they left running is gone. Returns those runs. */
export async function recoverOrphans({ db, project }: Runtime, presence: Presence): Promise<Run[]> {
  const owned = await ownedRuns(db);
  const recovered: (Run | undefined)[] = [];
  for (const owner of new Set(owned.map((run) => run.owner))) {
    if (owner === null || (await presence.isAlive(owner))) continue;
    for (const run of owned.filter((run) => run.owner === owner)) {
      if (run.status !== "running") {
        recovered.push(
          await finishRun(db, project, run, {
            status: "cancelled",
            message: "The command that asked for it was stopped.",
          }),
        );
        continue;
      }
      await reapTag(attemptTag(run));
      await removeScratch(attemptTag(run));
      const outcome = run.cancel_requested
        ? CANCELLED
        : interruption("the runleash process that ran it died");
      recovered.push(
        await concludeAttempt(db, project, run, outcome, { mayRetry: run.trigger !== "manual" }),
      );
    }
  }
  return recovered.filter((run) => run !== undefined);
}
