import { messageOf } from "../../errors.ts";
import type { Runtime } from "../../runtime.ts";
import { type Db, transact } from "../../store/db.ts";
import { addEvents } from "../../store/events.ts";
import { addMarks, findMarks } from "../../store/webhook-marks.ts";
import { SECOND } from "../../time.ts";
import type { Alarms } from "./alarms.ts";
import { Backlogs } from "./backlog.ts";
import type { Delivery } from "./examine.ts";
import type { Verdict } from "./verdict.ts";

/** For a database that has gone silent. Most senders give up after 10 seconds. */
const LONGEST_WAIT = 4 * SECOND;

interface Waiter {
  delivery: Delivery;
  answer(verdict: Verdict): void;
}

interface Batch {
  /** The run of each mark that is on disk, old or new. */
  runs: Map<string, string>;
  accepted: Map<string, Delivery>;
  /** By job: the events that waited before this batch. */
  waiting: Map<string, number>;
}

/** Stores deliveries. Those that arrive together share one transaction, and so one wait for the disk. */
export class Intake {
  private readonly backlogs = new Backlogs();
  private waiters: Waiter[] = [];
  private work: Promise<void> | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly alarms: Alarms,
  ) {}

  /** Resolves once the delivery is on disk, is known not to be, or has waited too long to know. */
  admit(delivery: Delivery): Promise<Verdict> {
    this.work ??= this.drain();
    return new Promise((resolve) => {
      // Should it be stored after all, the sender's next try is a duplicate.
      const timer = setTimeout(resolve, LONGEST_WAIT, {
        reason: "store_failing",
        event: delivery.type,
      } satisfies Verdict);
      const answer = (verdict: Verdict) => {
        clearTimeout(timer);
        resolve(verdict);
      };
      this.waiters.push({ delivery, answer });
    });
  }

  async idle(): Promise<void> {
    await this.work;
  }

  private async drain(): Promise<void> {
    do {
      await new Promise(setImmediate);
      await this.commit(this.waiters.splice(0));
    } while (this.waiters.length > 0);
    this.work = undefined;
  }

  private async commit(waiters: Waiter[]): Promise<void> {
    const deliveries = waiters.map(({ delivery }) => delivery);
    const batch = await transact(this.runtime.db, (db) => this.store(db, deliveries)).catch(messageOf);
    if (typeof batch === "string") {
      for (const { delivery, answer } of waiters) answer({ reason: "store_failing", event: delivery.type });
      this.alarms.storeFailing(batch);
      return;
    }
    for (const { delivery, answer } of waiters) answer(this.conclude(delivery, batch));
    if (batch.accepted.size === 0) return;
    this.alarms.storeWorks();
    this.runtime.nudges.emit("queued");
  }

  private async store(db: Db, deliveries: Delivery[]): Promise<Batch> {
    const now = Date.now();
    const marks = deliveries.map(({ mark }) => mark);
    const batch: Batch = { runs: await findMarks(db, marks, now), accepted: new Map(), waiting: new Map() };
    const added = new Map<string, number>();
    for (const delivery of deliveries) {
      const { mark, backlog, event } = delivery;
      if (batch.runs.has(mark) || batch.accepted.has(mark)) continue;
      const { name } = event.job;
      const waiting = batch.waiting.get(name) ?? (await this.backlogs.waiting(db, event.job, backlog));
      batch.waiting.set(name, waiting);
      const ahead = added.get(name) ?? 0;
      if (waiting + ahead >= backlog) continue;
      added.set(name, ahead + 1);
      batch.accepted.set(mark, delivery);
    }
    const accepted = [...batch.accepted.values()];
    const runIds = await addEvents(
      db,
      accepted.map(({ event }) => event),
      now,
    );
    const newMarks = accepted.map(({ mark, lifetime }, index) => ({
      mark,
      run: runIds[index]?.[0] ?? "",
      expires_at: lifetime === undefined ? null : now + lifetime,
    }));
    await addMarks(db, newMarks);
    for (const { mark, run } of newMarks) batch.runs.set(mark, run);
    return batch;
  }

  private conclude(delivery: Delivery, { runs, accepted, waiting }: Batch): Verdict {
    const { mark, type: event, backlog } = delivery;
    const job = delivery.event.job.name;
    const run = runs.get(mark);
    if (run === undefined) {
      this.alarms.backlogFull(job, backlog);
      return { reason: "backlog_full", event, detail: `the limit is ${backlog}` };
    }
    if (accepted.get(mark) !== delivery) return { reason: "duplicate", event, run };
    // A backlog that hovers at its limit is one incident, not one for each run that ends.
    if ((waiting.get(job) ?? 0) <= backlog / 2) this.alarms.backlogHasRoom(job);
    return { reason: "accepted", event, run };
  }
}
