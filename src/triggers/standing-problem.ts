import type { Runtime } from "../runtime.ts";
import { transact } from "../store/db.ts";
import { fact } from "../store/facts.ts";
import { addSignal, type SignalDetails } from "../store/signals.ts";

export type Problem = Omit<SignalDetails, "subject">;

/** Takes what is wrong now, or nothing. */
export type Report = (problem: Problem | undefined) => Promise<void>;

/**
 * For a condition that is checked again and again: signals when it starts, changes its cause or ends.
 * The cause is kept in the store, so a problem that a restart cured still gets its recovery.
 */
export function standingProblem({ db, log, nudges }: Runtime, subject: string): Report {
  const raised = fact<string>(`raised:${subject}`);
  let last: { cause: string | undefined } | undefined;
  return async (problem) => {
    last ??= { cause: await raised.read(db) };
    if (last.cause === problem?.cause) return;
    await transact(db, async (db) => {
      if ((await raised.read(db)) === problem?.cause) return;
      await (problem ? raised.write(db, problem.cause) : raised.clear(db));
      await addSignal(db, problem ? { kind: "problem", subject, ...problem } : { kind: "recovery", subject });
    });
    last = { cause: problem?.cause };
    if (problem) log.warn(`${problem.title}. ${problem.detail}`);
    nudges.emit("signalled");
  };
}
