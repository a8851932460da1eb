import { toMicros } from "../../src/money.ts";
import { admit } from "../../src/queue/admission.ts";
import { concludeAttempt } from "../../src/queue/conclude.ts";
import { Line } from "../../src/queue/line.ts";
import { ONE_MACHINE } from "../../src/queue/placement.ts";
import { addEvents } from "../../src/store/events.ts";
import { listRuns } from "../../src/store/history.ts";
import { settleRun } from "../../src/store/ledger.ts";
import { updateRun } from "../../src/store/runs.ts";
import { testRuntime } from "./project.ts";

export const SUCCEEDED = { status: "succeeded" };

/** The queue on a real store, with a clock that the test sets and runs that end when it says. */
export async function testQueue(contents) {
  const runtime = await testRuntime(contents);
  const { db } = runtime;
  const claimant = {
    owner: "test",
    attended: false,
    lastStarts: new Map(),
    line: new Line(),
    survey: async () => ONE_MACHINE,
    hasBegun: () => true,
  };
  const queue = {
    runtime,
    now: Date.parse("2027-01-04T12:00Z"),
    add: (job, count = 1, event = {}) =>
      addEvents(
        db,
        Array(count).fill({ job: runtime.project.jobs.get(job), trigger: "cron", summary: "", ...event }),
        queue.now,
      ),
    admit: async () => (await admit(db, runtime.project, claimant, queue.now)).started,
    /** A `usd` of null is a cost that never became known. */
    async end(run, outcome = SUCCEEDED, { usd = 0, ...changes } = {}) {
      await updateRun(db, run, { prompted: 1, ...changes });
      if (usd !== null) await settleRun(db, run, toMicros(usd), {}, queue.now);
      return concludeAttempt(db, runtime.project, run, outcome, { now: queue.now });
    },
    /** Runs all that can start, and returns how many did. */
    async drain(outcomeOf = () => SUCCEEDED, facts = {}) {
      let count = 0;
      for (let runs = await queue.admit(); runs.length > 0; runs = await queue.admit()) {
        for (const run of runs) await queue.end(run, outcomeOf(run), facts);
        count += runs.length;
      }
      return count;
    },
    runs: async () => (await listRuns(db, { limit: 10_000 })).reverse(),
    async signals(kind) {
      const rows = await db.selectFrom("signals").select("signal").orderBy("seq").execute();
      return rows.map(({ signal }) => JSON.parse(signal)).filter((signal) => signal.kind === kind);
    },
  };
  return queue;
}
