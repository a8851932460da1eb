import { setTimeout as sleep } from "node:timers/promises";
import { startLoop } from "../loop.ts";
import { formatUsd, toUsd } from "../money.ts";
import { runLabel } from "../outcome.ts";
import type { Runtime, Service } from "../runtime.ts";
import { hasRuns, isRehearsal, type Run, UNFINISHED } from "../store/runs.ts";
import { SECOND } from "../time.ts";
import { counted } from "../words.ts";
import { type Admission, admit } from "./admission.ts";
import { Attempts, claimantFor, type Execute, reportStoreFailure } from "./attempts.ts";
import type { Member } from "./member.ts";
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

/** Spreads runs over several machines. It carries only their ids. */
export interface Engine {
  /** The runs that have been handed to this node, and await admission's answer. */
  handed(): ReadonlySet<string>;
  /** Keeps those that started, lets the others go, and offers the ready runs to all nodes. */
  answer(handed: ReadonlySet<string>, admission: Admission): Promise<void>;
  /** Frees the worker that a run took up. */
  release(run: Run): void;
  /** Takes no more. */
  drain(): void;
}

/** Starts queued runs for the daemon. Other processes' changes to the queue are found within a second. */
export function startWorker(
  runtime: Runtime,
  member: Member,
  execute: Execute,
  { demo = false, engine }: { demo?: boolean; engine?: Engine | undefined } = {},
): Worker {
  const { db, log, nudges } = runtime;
  const attempts = new Attempts(runtime, member, { execute, mayRetry: true, onConcluded });
  const claimant = claimantFor(member, attempts, { attended: false, demo });
  let lastPass = Date.now();
  let wasBusy = true;
  let draining = false;

  function onConcluded(run: Run | undefined, attempt?: Run) {
    if (attempt) engine?.release(attempt);
    loop.wake();
    if (!run) return;
    const ending =
      run.status === "queued"
        ? `will be retried (${run.reason})`
        : [run.status, run.reason].filter(Boolean).join(": ");
    log.info(`${describe(run)} ${ending}, ${counted(run.turns, "turn")}, ${formatUsd(toUsd(run.cost))}`);
    nudges.emit("settled", run.job);
    nudges.emit("signalled");
  }

  async function pass() {
    const isBusy = attempts.size > 0 || (await hasRuns(db, UNFINISHED));
    // One pass more after the queue empties, to tell that its holds are over.
    if (isBusy || wasBusy || engine?.handed().size) {
      await attempts.obeyStore();
      if (!draining) await startWhatMay();
    }
    wasBusy = isBusy;
    lastPass = Date.now();
  }

  async function startWhatMay() {
    for (const run of await recoverOrphans(runtime, member)) onConcluded(run);
    const { project } = runtime;
    const handed = engine?.handed();
    const admission = await admit(db, project, { ...claimant, handed });
    const { started, ready, waiting, signalled } = admission;
    for (const run of started) {
      attempts.begin(run, project);
      log.info(`${describe(run)} started: ${run.summary}`);
    }
    if (signalled) nudges.emit("signalled");
    if (handed) await engine?.answer(handed, admission);
    if (started.length + ready.length === 0 && waiting.size > 0) await sleep(REST_WHEN_BLOCKED);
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
      engine?.drain();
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
