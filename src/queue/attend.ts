import { EventEmitter, once } from "node:events";
import type { Runtime } from "../runtime.ts";
import { SECOND } from "../time.ts";
import { admit } from "./admission.ts";
import { Attempts, claimantFor, type Execute } from "./attempts.ts";
import type { Member } from "./member.ts";
import { CANCELLED, recoverOrphans } from "./recovery.ts";

/**
 * Runs the runs that are kept for this process, under the same rules as the daemon, for a person who is waiting.
 * Resolves when no more can start, with the reasons why, by run id.
 */
export async function attend(
  given: Runtime,
  member: Member,
  execute: Execute,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const runtime = { ...given, db: member.db };
  const clock = new EventEmitter();
  const tick = () => clock.emit("tick");
  const attempts = new Attempts(runtime, member, { execute, mayRetry: false, onConcluded: tick });
  const claimant = claimantFor(member, attempts, { attended: true });
  const timer = setInterval(tick, SECOND / 2);
  signal.addEventListener("abort", tick);
  signal.addEventListener("abort", member.stopWaiting);
  try {
    await recoverOrphans(runtime, member);
    while (!signal.aborted) {
      const ticked = once(clock, "tick");
      const wasIdle = attempts.size === 0;
      const { started, waiting } = await admit(runtime.db, runtime.project, claimant);
      if (wasIdle && started.length === 0) return waiting;
      for (const run of started) attempts.begin(run, runtime.project);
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
