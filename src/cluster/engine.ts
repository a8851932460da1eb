import { setTimeout as sleep } from "node:timers/promises";
import {
  createPostgresBackend,
  type Job,
  type JobProgress,
  type PostgresConnectionOptions,
  type PostgresQueueBackend,
  Queue,
  WaitingError,
  Worker,
} from "bullmq";
import type { Engine } from "../queue/worker.ts";
import type { Runtime, Service } from "../runtime.ts";
import { connectionSettings } from "../store/postgres-pool.ts";
import { attemptTag } from "../store/runs.ts";
import { SECOND } from "../time.ts";

const QUEUE = "runs";
/** After giving a ticket back, a worker stands aside for a node that has room. */
const STAND_ASIDE = SECOND;

/** A BullMQ job. It holds a run's id and gives no right to start it: admission decides that, in the store. */
interface Ticket {
  run: string;
  /** Set once the run has started here. The ticket then takes up one of this node's workers until it ends. */
  isKept?: boolean;
  settle(fate: "used up" | "give back"): void;
}

/** On most errors of an outage, BullMQ asks for the next job again at once: thousands of connections a second. */
class UnhurriedWorker extends Worker<
  { run: string },
  void,
  string,
  PostgresQueueBackend,
  JobProgress,
  PostgresConnectionOptions
> {
  protected override moveToActive(token: string, name?: string) {
    return super.moveToActive(token, name).catch((error) => sleep(SECOND).then(() => Promise.reject(error)));
  }
}

/** BullMQ hands each ticket to one node with a free worker, and to another if that node goes silent. */
export async function startEngine(runtime: Runtime, url: string): Promise<Engine & Service> {
  const { settings } = runtime.project;
  const connection = { ...connectionSettings(url), schema: "runleash_engine", max: 1 };
  const tickets = new Set<Ticket>();
  let closing: Promise<void> | undefined;

  async function receive(job: Job<{ run: string }>, token?: string) {
    const fate = closing
      ? "give back"
      : await new Promise((resolve) => {
          const ticket: Ticket = {
            run: job.data.run,
            settle: (fate) => tickets.delete(ticket) && resolve(fate),
          };
          tickets.add(ticket);
          runtime.nudges.emit("queued");
        });
    if (fate === "used up") return;
    await job.moveToWait(token);
    if (!closing) await sleep(STAND_ASIDE);
    throw new WaitingError();
  }

  // The lease reports an outage, and a ticket that an error loses is offered again from the store.
  const ignore = () => {};
  const queue = new Queue(QUEUE, { connection: { ...connection, migrate: true } }, createPostgresBackend);
  await queue
    .on("error", ignore)
    .waitUntilReady()
    .catch((error) => queue.close().then(() => Promise.reject(error)));
  const worker = new UnhurriedWorker(
    QUEUE,
    receive,
    {
      connection,
      concurrency: settings.concurrency,
      lockDuration: settings.lease,
      stalledInterval: settings.lease / 2,
      maxStalledCount: 1000,
      runRetryDelay: SECOND,
    },
    createPostgresBackend,
  ).on("error", ignore);
  await worker.waitUntilReady();

  const unanswered = () => [...tickets].filter(({ isKept }) => !isKept);
  function drain() {
    closing ??= worker.close();
    for (const ticket of unanswered()) ticket.settle("give back");
  }

  return {
    drain,
    handed: () => new Set(unanswered().map(({ run }) => run)),
    async answer(handed, { started, ready, isFull }) {
      worker.concurrency = runtime.project.settings.concurrency;
      for (const ticket of unanswered().filter(({ run }) => handed.has(run))) {
        ticket.isKept = started.some(({ id }) => id === ticket.run);
        if (!ticket.isKept) ticket.settle(isFull ? "give back" : "used up");
      }
      if (ready.length === 0) return;
      const opts = { removeOnComplete: true, removeOnFail: true };
      await queue.addBulk(
        ready.map((run) => ({
          name: "run",
          data: { run: run.id },
          opts: { ...opts, jobId: attemptTag(run) },
        })),
      );
    },
    release(run) {
      for (const ticket of tickets) if (ticket.isKept && ticket.run === run.id) ticket.settle("used up");
    },
    async stop() {
      drain();
      for (const ticket of tickets) ticket.settle("used up");
      await closing;
      await queue.close();
    },
  };
}
