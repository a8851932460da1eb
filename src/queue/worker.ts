import { setTimeout as sleep } from "node:timers/promises";
import { startLoop } from "../loop.ts";
import { formatUsd, toUsd } from "../money.ts";
import type { Runtime, Service } from "../runtime.ts";
import type { Presence } from "../store/presence.ts";
import { hasUnfinishedRuns, isRehearsal, type Run } from "../store/runs.ts";
import { SECOND } from "../time.ts";
import { admit, type Claimant } from "./admission.ts";
import { runLabel } from "./announce.ts";
import { Attempts, type Execute, reportStoreFailure } from "./attempts.ts";
import { interruption, recoverOrphans } from "./recovery.ts";

/** How long a stop lets running runs finish by themselves. */
export const DRAIN_TIME = 30 * SECOND;

/** Leaves the store to the triggers while a flood of events arrives that cannot start anyway. */
const REST_WHEN_BLOCKED = 50;

export interface Worker extends Service {
  /** Cuts a stop's drain short. */
  interrupt(): void;
  /** When it last looked at the queue with success. */
  lastPass(): number;
}

/** Starts queued runs for the daemon. Other processes' changes to the queue are found within a second. */
export function startWorker(
  runtime: Runtime,
  presence: Presence,
  execute: Execute,
  { demo = false } = {},
): Worker {
  const { db, log, nudges } = runtime;
  const claimant: Claimant = { owner: presence.id, attended: false, demo, lastStarts: new Map() };
  const attempts = new Attempts(runtime, { execute, mayRetry: true, onConcluded });
  let lastPass = Date.now();
  let wasBusy = true;
  let draining = false;

  function onConcluded(run: Run | undefined) {
    loop.wake();
    if (!run) return;
    const ending =
      run.status === "queued"
        ? `will be retried (${run.reason})`
        : [run.status, run.reason].filter(Boolean).join(": ");
    log.info(`${describe(run)} ${ending}, ${run.turns} turns, ${formatUsd(toUsd(run.cost))}`);
    nudges.emit("settled", run.job);
    nudges.emit("signalled");
  }

  async function pass() {
    const isBusy = attempts.size > 0 || (await hasUnfinishedRuns(db));
    // One pass more after the queue empties, to tell that its holds are over.
    if (isBusy || wasBusy) {
      await attempts.obeyStore();
      if (!draining) await startWhatMay();
    }
    wasBusy = isBusy;
    lastPass = Date.now();
  }

  async function startWhatMay() {
    for (const run of await recoverOrphans(runtime, presence)) onConcluded(run);
    const { started, waiting, signalled } = await admit(db, runtime.project, claimant);
    for (const run of started) {
      attempts.begin(run);
      log.info(`${describe(run)} started: ${run.summary}`);
    }
    if (signalled) nudges.emit("signalled");
    if (started.length === 0 && waiting.size > 0) await sleep(REST_WHEN_BLOCKED);
  }

  const loop = startLoop("queue", SECOND, log, () =>
    pass().catch((error) => {
      reportStoreFailure(runtime, error);
      throw error;
    }),
  );
  nudges.on("queued", loop.wake);
  const interrupt = () => attempts.abortAll(interruption("the daemon was stopped"));
  return {
    interrupt,
    lastPass: () => lastPass,
    async stop() {
      draining = true;
      const timer = setTimeout(interrupt, DRAIN_TIME);
      if (attempts.size > 0)
        log.info(
          `waiting up to ${DRAIN_TIME / SECOND}s for ${attempts.size} running; signal again to interrupt`,
        );
      await attempts.ended();
      await loop.stop();
      // A pass that was under way may have started more.
      await attempts.ended();
      clearTimeout(timer);
      nudges.off("queued", loop.wake);
    },
  };
}

function describe(run: Run): string {
  return `${runLabel(run)} ${run.id}${isRehearsal(run.mode) ? " (rehearsal)" : ""}`;
}
