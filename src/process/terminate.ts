import { setTimeout as sleep } from "node:timers/promises";
import { backoff, SECOND } from "../time.ts";

const GRACE = 2 * SECOND;
/** SIGKILL cannot be refused, but a process that waits on a dead disk takes it only later. */
const PATIENCE_AFTER_KILL = 5 * SECOND;

/** Asks each process to end, then kills what is left. `census` is asked afresh before every signal. */
export async function terminate(census: () => Promise<number[]>): Promise<void> {
  const start = performance.now();
  const asked = new Set<number>();
  for (let round = 1; ; round++) {
    const living = await census();
    if (living.length === 0) return;
    const waited = performance.now() - start;
    for (const pid of living) {
      if (waited >= GRACE) signal(pid, "SIGKILL");
      else if (!asked.has(pid)) signal(pid, "SIGTERM");
      asked.add(pid);
    }
    if (waited >= GRACE + PATIENCE_AFTER_KILL) return;
    await sleep(backoff(round, 5, 100));
  }
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It ended by itself, or became another user's through sudo.
  }
}
