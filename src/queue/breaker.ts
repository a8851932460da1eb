import type { Failure, Outcome } from "../outcome.ts";
import { redact } from "../redaction.ts";
import type { Db } from "../store/db.ts";
import { fact } from "../store/facts.ts";
import { isRehearsal, type Run } from "../store/runs.ts";
import { addSignal } from "../store/signals.ts";
import { backoff, HOUR, MINUTE, utcTime } from "../time.ts";

/** While the account cannot pay, every job is held. From `until` on, one run at a time goes ahead as the probe. */
export interface Breaker {
  reason: "auth" | "quota";
  message: string;
  since: number;
  until: number;
  /** `until` is the plan's own reset time, so trying earlier is pointless. */
  resets: boolean;
  failures: number;
}

export const breaker = fact<Breaker>("breaker");

export function isAccountFailure(outcome: Outcome): outcome is Failure & Pick<Breaker, "reason"> {
  return outcome.status === "failed" && (outcome.reason === "auth" || outcome.reason === "quota");
}

/** A person at the keyboard has probably just fixed the account, and need not wait for the next probe. */
export function blocksStart(open: Breaker, running: Run[], attended: boolean, now: number): boolean {
  const isProbing = running.some((run) => run.stage === "agent" && isProbe(run, open));
  return isProbing || (now < open.until && (open.resets || !attended));
}

export function describeBreaker({ message, until, resets }: Breaker): string {
  return resets
    ? `${message} Runs resume at ${utcTime(until)}.`
    : `${message} runleash keeps trying; \`runleash resume\` tries now.`;
}

/** Opens or closes the breaker on the evidence of a run that has just ended. */
export async function noteAccountState(db: Db, run: Run, outcome: Outcome, now: number): Promise<void> {
  if (isRehearsal(run.mode)) return;
  const open = await breaker.read(db);
  // A run that was already under way says nothing new about the account.
  if (open && !isProbe(run, open)) return;
  if (isAccountFailure(outcome)) return trip(db, outcome, (open?.failures ?? 0) + 1, now);
  const reachedModel =
    run.prompted && (outcome.status !== "failed" || run.cost > 0) && outcome.status !== "cancelled";
  if (open && reachedModel) {
    await breaker.clear(db);
    await addSignal(db, { kind: "recovery", subject: "account" });
  }
}

function isProbe(run: Run, open: Breaker): boolean {
  return !isRehearsal(run.mode) && (run.started_at ?? 0) > open.since;
}

async function trip(
  db: Db,
  { reason, message, retryAt }: Failure & Pick<Breaker, "reason">,
  failures: number,
  now: number,
) {
  const resets = retryAt !== undefined && retryAt > now;
  const wait = reason === "auth" ? backoff(failures, MINUTE, HOUR) : HOUR;
  const open = {
    reason,
    message: redact(message),
    since: now,
    until: resets ? retryAt : now + wait,
    resets,
    failures,
  };
  await breaker.write(db, open);
  await addSignal(db, {
    kind: "problem",
    subject: "account",
    cause: reason,
    title: `All jobs are held: ${reason === "auth" ? "Claude's login or key does not work" : "the Claude account is out of credit or at its limit"} (${reason})`,
    detail: `${describeBreaker(open)} No event is lost meanwhile.`,
    command: "runleash status",
  });
}
