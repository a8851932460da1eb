import { EventEmitter, once } from "node:events";
import type { Runtime } from "../runtime.ts";
import type { Presence } from "../store/presence.ts";
import { SECOND } from "../time.ts";
import { admit, type Claimant } from "./admission.ts";
import { Attempts, type Execute } from "./attempts.ts";
import { CANCELLED, recoverOrphans } from "./recovery.ts";

/**
 * Runs the runs that are kept for this process, under the same rules as the daemon, for a person who is waiting.
 * Resolves when no more can start, with the reasons why, by run id.
 */
export async function attend(
  runtime: Runtime,
  presence: Presence,
  execute: Execute,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const claimant: Claimant = { owner: presence.id, attended: true, lastStarts: new Map() };
  const clock = new EventEmitter();
  const tick = () => clock.emit("tick");
  const attempts = new Attempts(runtime, { execute, mayRetry: false, onConcluded: tick });
  const timer = setInterval(tick, SECOND / 2);
  signal.addEventListener("abort", tick);
  try {
    await recoverOrphans(runtime, presence);
    while (!signal.aborted) {
      const ticked = once(clock, "tick");
      const wasIdle = attempts.size === 0;
      const { started, waiting } = await admit(runtime.db, runtime.project, claimant);
      if (wasIdle && started.length === 0) return waiting;
      for (const run of started) attempts.begin(run);
      await attempts.obeyStore();
      await ticked;
    }
    return new Map();
  } finally {
    clearInterval(timer);
    attempts.abortAll(CANCELLED);
    await attempts.ended();
  }
}
