import { expect, test } from "vitest";
import { addToCounter, readCounters } from "../../src/store/counters.ts";
import { transact } from "../../src/store/db.ts";
import { fact } from "../../src/store/facts.ts";
import { countOpenRuns } from "../../src/store/history.ts";
import { laneHeads } from "../../src/store/lanes.ts";
import { currentSpend, settleRun } from "../../src/store/ledger.ts";
import { updateRun } from "../../src/store/runs.ts";
import { testQueue } from "../support/queue.ts";

// Where the two databases would differ, left to themselves.

test("counts and large totals are numbers", async () => {
  const queue = await testQueue({ jobs: { job: {} } });
  const { db } = queue.runtime;
  await queue.add("job", 2);
  await addToCounter(db, "big", "job", "", 2 ** 52);
  expect(await countOpenRuns(db)).toEqual([{ job: "job", status: "queued", runs: 2 }]);
  expect(await readCounters(db, "big")).toMatchObject([{ total: 2 ** 52 }]);
});

test("lanes come in the order of their bytes, and none is missed behind a deep one", async () => {
  const queue = await testQueue({ jobs: { job: {} } });
  const items = ["B", "Z", "a", "a b", "a-c", "ab", "é"];
  await queue.add("job", 120, { items: items.toReversed() });
  expect((await laneHeads(queue.runtime.db, null)).map(({ item }) => item)).toEqual(items);
});

test("a NUL in outside text, a fraction of a millisecond and a wait without end are all stored", async () => {
  const queue = await testQueue({ jobs: { job: {} } });
  await queue.add("job");
  const [run] = await queue.admit();
  const changes = { message: "before\0after", started_at: 1000.25, not_before: 1e30 };
  expect(await updateRun(queue.runtime.db, run, changes)).toMatchObject({
    message: expect.stringMatching(/^before.after$/),
    started_at: expect.closeTo(1000, 0),
    not_before: expect.toSatisfy((at) => at >= Number.MAX_SAFE_INTEGER),
  });
});

test("transactions take turns, and one that fails leaves nothing", async () => {
  const { db } = (await testQueue({})).runtime;
  const count = fact("count");
  const addOne = (_, turn) =>
    transact(db, async (db) => {
      await count.write(db, ((await count.read(db)) ?? 0) + 1);
      if (turn % 2) throw new Error("undone");
    });
  await Promise.allSettled(Array.from({ length: 20 }, addOne));
  expect(await count.read(db)).toBe(10);
});

test("a cost that is settled twice is booked once, and a stale attempt books nothing", async () => {
  const queue = await testQueue({ jobs: { job: {} } });
  const { db } = queue.runtime;
  await queue.add("job");
  const [run] = await queue.admit();
  for (const attempt of [1, 1, 0])
    await settleRun(db, { ...run, attempt }, attempt ? 300 : 900, {}, queue.now);
  expect(await currentSpend(db, queue.now)).toMatchObject([{ day: 300 }]);
});
