import type { Outcome } from "../outcome.ts";
import type { Run, RunChanges } from "../store/runs.ts";
import { backoff, HOUR, SECOND } from "../time.ts";
import { isAccountFailure } from "./breaker.ts";

/** Asking the model again costs money, so it gets few tries. A delivery is tried for about three hours. */
const MOST_RETRIES = { agent: 2, render: 2, deliver: 9 };

/** How the run goes back in the queue, or undefined if its failure stands. */
export function planRetry(run: Run, outcome: Outcome, now: number): RunChanges | undefined {
  if (outcome.status !== "failed" || run.mode !== "real") return undefined;
  if (run.stage === "agent" && run.may_write) return undefined;
  const { reason, message, transient, retryAt = 0 } = outcome;
  // Not the run's fault, so it spends no try. The breaker decides when it goes again.
  if (isAccountFailure(outcome)) return { status: "held", hold: "account", message };
  if (!transient || run.retries >= MOST_RETRIES[run.stage]) return undefined;
  const retries = run.retries + 1;
  const wait = reason === "crash" ? 0 : backoff(retries, 30 * SECOND, HOUR);
  const asked = Math.min(retryAt, now + HOUR);
  return { status: "queued", reason, message, retries, not_before: Math.max(now + wait, asked) };
}
