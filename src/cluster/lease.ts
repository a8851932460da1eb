import { EventEmitter } from "node:events";
import { startLoop } from "../loop.ts";
import type { Log, Service } from "../runtime.ts";
import { endLease, type LeasesTable, renewLease } from "../store/leases.ts";
import { connectPostgres } from "../store/postgres.ts";
import { SECOND } from "../time.ts";

export const RENEW_EVERY = SECOND;

/** This process's right to run runs. It is lost after `patience` without the database, and can be regained. */
export interface Lease extends Service {
  events: EventEmitter<{ lost: []; regained: [] }>;
  isHeld(): boolean;
  /** The database's time at the last renewal. */
  renewedAt(): number;
  /** As of the last renewal: while this process is cut off itself, it finds no other dead. */
  hasExpired(other: LeasesTable | undefined): boolean;
}

export async function takeLease(url: string, owner: string, patience: number, log: Log): Promise<Lease> {
  // A connection of its own, so that a renewal never queues behind other work.
  const db = connectPostgres(url, { connections: 1, timeout: patience / 3 });
  const events: Lease["events"] = new EventEmitter();
  let renewedAt = 0;
  let isHeld = true;
  let watchdog: NodeJS.Timeout | undefined;

  async function renew() {
    const askedAt = performance.now();
    renewedAt = await renewLease(db, owner, patience);
    clearTimeout(watchdog);
    watchdog = setTimeout(() => setHeld(false), askedAt + patience - performance.now());
    setHeld(true);
  }

  function setHeld(now: boolean) {
    if (isHeld === now) return;
    isHeld = now;
    events.emit(isHeld ? "regained" : "lost");
  }

  await renew();
  const loop = startLoop("lease", RENEW_EVERY, log, renew);
  return {
    events,
    isHeld: () => isHeld,
    renewedAt: () => renewedAt,
    hasExpired: (other) => (other?.expires_at ?? 0) < renewedAt,
    async stop() {
      await loop.stop();
      clearTimeout(watchdog);
      // If the database is away, the lease runs out by itself.
      await endLease(db, owner).catch(() => undefined);
      await db.destroy();
    },
  };
}
