import { setTimeout as sleep } from "node:timers/promises";
import { flushAlerts } from "../../alerts/service.ts";
import { commandLog } from "../../log.ts";
import { becomeMember, isAnyDaemonRunning } from "../../operations/cluster.ts";
import {
  approveRuns,
  cancelRuns,
  jobFileOf,
  rejectRuns,
  retryRuns,
  type Target,
} from "../../operations/control.ts";
import { runInForeground } from "../../operations/foreground.ts";
import { pause as pauseJobs, resume as resumeJobs } from "../../operations/pause.ts";
import { reloadDaemon, reloadIfBehind } from "../../operations/reload.ts";
import { viewsOf } from "../../operations/runs.ts";
import { withRuntime } from "../../operations/session.ts";
import { runLabel } from "../../outcome.ts";
import { recoverOrphans } from "../../queue/recovery.ts";
import type { Runtime } from "../../runtime.ts";
import { type Run, readRuns, updateRun } from "../../store/runs.ts";
import { reportEndings, withProgress } from "../foreground.ts";
import { type Options, outcomeOf, print, printAside, printJson, styled } from "../output.ts";

type ControlOptions = Options & { job?: string };
type Action = (runtime: Runtime, target: Target, owner?: string) => Promise<string[]>;

export const approve = (options: ControlOptions, run?: string) => release(approveRuns, options, run);
export const retry = (options: ControlOptions, run?: string) => release(retryRuns, options, run);
export const cancel = (options: ControlOptions, run?: string) => end(cancelRuns, options, run);
export const reject = (options: ControlOptions, run?: string) => end(rejectRuns, options, run);

export async function pause({ directory }: Options, job?: string): Promise<void> {
  await withRuntime(directory, commandLog(), (runtime) => pauseJobs(runtime, job));
  print(
    `Paused ${job ?? "all jobs"}. Running runs finish; new events wait until \`runleash resume${job ? ` ${job}` : ""}\`.`,
  );
}

export async function resume({ directory }: Options, job?: string): Promise<void> {
  const stillPaused = await withRuntime(directory, commandLog(), (runtime) => resumeJobs(runtime, job));
  print(
    `Resumed${job ? ` ${job}` : ""}.`,
    stillPaused.length > 0 ? ` Still paused by name: ${stillPaused.join(", ")}.` : "",
  );
}

export function reload({ directory }: Options): Promise<void> {
  return withRuntime(directory, commandLog(), async (runtime) => {
    await reloadDaemon(runtime);
    print("Reloaded.");
    for (const { message } of runtime.project.broken.values()) printAside(styled("red", "error: "), message);
    if (runtime.project.broken.size > 0) process.exitCode = 2;
  });
}

/** Puts runs back in the queue. With no daemon to take them, this process does. */
function release(action: Action, { directory, job, json }: ControlOptions, run?: string): Promise<void> {
  return withRuntime(directory, commandLog(), async (runtime) => {
    const { db } = runtime;
    if (await isAnyDaemonRunning(runtime)) {
      await reloadIfBehind(runtime, await jobFileOf(runtime, { run, job }));
      return printRuns(runtime, await action(runtime, { run, job }), json);
    }
    const work = {
      queue: (owner: string) => action(runtime, { run, job }, owner),
      async giveUp(waiting: { run: Run; why: string }[]) {
        for (const { run, why } of waiting)
          await updateRun(db, run, { owner: null, message: `${why} It waits for the daemon.` });
      },
    };
    const runs = await viewsOf(
      db,
      await withProgress((foreground) => runInForeground(runtime, work, foreground)),
    );
    if (json) printJson(runs);
    reportEndings(runs);
  });
}

/** Returns once the runs have really ended. */
function end(action: Action, { directory, job, json }: ControlOptions, run?: string): Promise<void> {
  return withRuntime(directory, commandLog(), async (runtime) => {
    const ids = await action(runtime, { run, job });
    const member = await becomeMember(runtime);
    try {
      while ((await readRuns(runtime.db, ids)).some((run) => run.cancel_requested)) {
        await recoverOrphans(runtime, member);
        await sleep(100);
      }
    } finally {
      await member.stop();
    }
    await flushAlerts(runtime);
    await printRuns(runtime, ids, json);
  });
}

async function printRuns({ db }: Runtime, ids: string[], json?: boolean): Promise<void> {
  const runs = await viewsOf(db, await readRuns(db, ids));
  if (json) return printJson(runs);
  for (const run of runs) print(`${runLabel(run)} ${run.id} `, outcomeOf(run));
}
