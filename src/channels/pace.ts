import { setTimeout as sleep } from "node:timers/promises";

/** A service's rate limit: `burst` messages at once, then one each `every` ms. */
export interface Pace {
  burst: number;
  every: number;
}

/** When each destination will have its whole burst to spend again. */
const restedAt = new Map<string, number>();

export async function awaitTurn(destination: string, { burst, every }: Pace, signal: AbortSignal) {
  const now = performance.now();
  const rested = Math.max(restedAt.get(destination) ?? 0, now) + every;
  restedAt.set(destination, rested);
  const wait = rested - burst * every - now;
  if (wait >= 1) await sleep(wait, undefined, { signal });
}
