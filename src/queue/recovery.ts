import { failure, type Outcome } from "../outcome.ts";
import type { Runtime } from "../runtime.ts";
import { ownedRuns, type Run } from "../store/runs.ts";
import { concludeAttempt, finishRun } from "./conclude.ts";
import type { Member } from "./member.ts";

export const CANCELLED: Outcome = { status: "cancelled", message: "Cancelled on request." };
const ABANDONED: Outcome = { status: "cancelled", message: "The command that asked for it was stopped." };

export function interruption(why: string): Outcome {
  return failure(
    "crash",
    `The run was interrupted: ${why}. Check whether it had changed anything, then retry it.`,
    { transient: true },
  );
}

/** Concludes the runs of processes that have died, once all that they left running is gone. Returns those runs. */
export async function recoverOrphans({ db, project }: Runtime, member: Member): Promise<Run[]> {
  const owned = await ownedRuns(db);
  const dead = await member.findDead([...new Set(owned.flatMap(({ owner }) => owner ?? []))]);
  const recovered: (Run | undefined)[] = [];
  for (const run of owned.filter(({ owner }) => owner && dead.includes(owner))) {
    if (run.status !== "running") {
      recovered.push(await finishRun(db, project, run, ABANDONED));
      continue;
    }
    await member.reap(run);
    const outcome = run.cancel_requested ? CANCELLED : interruption("the runleash process that ran it died");
    recovered.push(await concludeAttempt(db, project, run, outcome, { mayRetry: run.trigger !== "manual" }));
  }
  return recovered.filter((run) => run !== undefined);
}
