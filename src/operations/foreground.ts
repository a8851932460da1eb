import { flushAlerts } from "../alerts/service.ts";
import { attend } from "../queue/attend.ts";
import type { AgentOptions } from "../run/consult.ts";
import { executeRun } from "../run/execute.ts";
import type { Runtime } from "../runtime.ts";
import { type Run, readRuns } from "../store/runs.ts";
import { becomeMember } from "./cluster.ts";

export interface ForegroundOptions extends AgentOptions {
  /** Cancels what is running. */
  signal: AbortSignal;
}

export interface ForegroundWork {
  /** Queues runs that are kept for this owner, and returns their ids. */
  queue(owner: string): Promise<string[]>;
  /** Deals with those that could not start. */
  giveUp(waiting: { run: Run; why: string }[]): Promise<void>;
}

/** Runs some runs in this process, daemon or no daemon, and sends the alerts that come of them. */
export async function runInForeground(
  runtime: Runtime,
  work: ForegroundWork,
  options: ForegroundOptions,
): Promise<Run[]> {
  const { db, log, nudges } = runtime;
  // A run's outcome is kept until the store takes it, which would look like a hang.
  nudges.once("unstorable", (signal) => "title" in signal && log.error(`${signal.title}: ${signal.detail}`));
  const member = await becomeMember(runtime);
  try {
    const ids = await work.queue(member.id);
    const reasons = await attend(
      runtime,
      member,
      (runtime, run, signal) => executeRun(runtime, run, signal, options),
      options.signal,
    );
    const waiting = (await readRuns(db, ids)).filter(({ owner }) => owner === member.id);
    await work.giveUp(
      waiting.map((run) => ({ run, why: reasons.get(run.id) ?? run.message ?? "Interrupted." })),
    );
    return await readRuns(db, ids);
  } finally {
    await flushAlerts(runtime);
    await member.stop();
  }
}
