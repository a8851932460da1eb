import { messageOf } from "../errors.ts";
import type { Db } from "../store/db.ts";
import { fact } from "../store/facts.ts";
import { formatDuration, MINUTE, SECOND } from "../time.ts";

const LONGEST_SILENCE = 2 * MINUTE;
const PROBE_LASTS = 5 * SECOND;
const STORE_PROBLEM = "the store cannot be written";

/** A restart mends a stalled queue, but not a full disk: that would only cut runs short. */
export function needsRestart(problem: string): boolean {
  return !problem.startsWith(STORE_PROBLEM);
}

/** Says what is wrong with the daemon, if anything. `parts` tell when each last did its work. */
export function healthCheck(db: Db, parts: Record<string, () => number>): () => Promise<string | undefined> {
  let probedAt = Number.NEGATIVE_INFINITY;
  let probe: Promise<string | undefined>;
  return async () => {
    // Anyone may ask /healthz, so most askers share a recent write.
    if (performance.now() - probedAt > PROBE_LASTS) {
      probedAt = performance.now();
      probe = fact<number>("health-probe")
        .write(db, Date.now())
        .then(
          () => undefined,
          (error) => `${STORE_PROBLEM}: ${messageOf(error)}`,
        );
    }
    const silent = Object.entries(parts).find(
      ([, lastWorked]) => Date.now() - lastWorked() > LONGEST_SILENCE,
    );
    return (
      (await probe) ??
      (silent && `the ${silent[0]} has not worked for ${formatDuration(Date.now() - silent[1]())}`)
    );
  };
}
