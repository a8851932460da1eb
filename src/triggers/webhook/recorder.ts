import { messageOf } from "../../errors.ts";
import type { Runtime, Service } from "../../runtime.ts";
import { addToCounter } from "../../store/counters.ts";
import { transact } from "../../store/db.ts";
import { appendToLog, DELIVERY_COUNTER } from "../../store/webhook-log.ts";
import { SECOND } from "../../time.ts";
import { oneLine, REASONS, type Reason, type Verdict } from "./verdict.ts";

const WRITE_EVERY = SECOND / 4;
const RETRY_AFTER = 5 * SECOND;

/** Kept for each job and reason, so that no kind of request can push another kind out. */
const KEPT = { signed: 100, unproven: 3 };

interface Pile {
  job: string;
  reason: Reason;
  count: number;
  latest: { at: number; verdict: Verdict }[];
}

/** Counts and logs what became of each request. A flood costs a few small writes a second. */
export class Recorder implements Service {
  private readonly piles = new Map<string, Pile>();
  private timer: NodeJS.Timeout | undefined;
  private writing = Promise.resolve();
  private restUntil = 0;
  private stopped = false;

  constructor(private readonly runtime: Runtime) {}

  /** `job` must be one of the project's or empty: a stranger's word would make the log unbounded. */
  record(job: string, verdict: Verdict): void {
    this.add({ job, reason: verdict.reason, count: 1, latest: [{ at: Date.now(), verdict }] });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.flush();
  }

  private add(more: Pile): void {
    const key = `${more.job} ${more.reason}`;
    const pile = this.piles.get(key) ?? { ...more, count: 0, latest: [] };
    pile.count += more.count;
    pile.latest.push(...more.latest);
    pile.latest.splice(0, pile.latest.length - keptOf(pile.reason));
    this.piles.set(key, pile);
    if (this.stopped) return;
    this.timer ??= setTimeout(() => this.flush(), Math.max(this.restUntil - performance.now(), 0));
  }

  private flush(): Promise<void> {
    this.writing = this.writing.then(() => this.write());
    return this.writing;
  }

  private async write(): Promise<void> {
    const piles = [...this.piles.values()];
    this.piles.clear();
    this.timer = undefined;
    this.restUntil = performance.now() + WRITE_EVERY;
    if (piles.length === 0) return;
    try {
      await transact(this.runtime.db, async (db) => {
        for (const pile of piles) {
          await addToCounter(db, DELIVERY_COUNTER, pile.job, pile.reason, pile.count);
          await appendToLog(db, entriesOf(pile), keptOf(pile.reason));
        }
      });
    } catch (error) {
      this.runtime.log.warn(`The log of webhook deliveries could not be written: ${messageOf(error)}`);
      this.restUntil = performance.now() + RETRY_AFTER;
      for (const pile of piles) this.add(pile);
    }
  }
}

function keptOf(reason: Reason): number {
  return REASONS[reason].unproven ? KEPT.unproven : KEPT.signed;
}

function entriesOf({ job, reason, latest }: Pile) {
  return latest.map(({ at, verdict: { event, detail, run = null } }) => ({
    at,
    job,
    reason,
    event: event ? oneLine(event) : null,
    detail: detail ? oneLine(detail) : null,
    run,
  }));
}
