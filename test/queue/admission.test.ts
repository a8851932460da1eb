import fc from "fast-check";
import { expect, test } from "vitest";
import { pause, resume } from "../../src/operations/pause.ts";
import { failure } from "../../src/outcome.ts";
import { reportStuckRuns } from "../../src/queue/stuck.ts";
import { currentSpend } from "../../src/store/ledger.ts";
import { DAY, HOUR } from "../../src/time.ts";
import { SUCCEEDED, testQueue } from "../support/queue.ts";

const jobsOf = (runs) => runs.map(({ job, item }) => (item ? `${job}/${item}` : job));
const items = (count) => Array.from({ length: count }, (_, index) => `c${index}`);

test("a job runs one at a time, in order, within the global concurrency", async () => {
  const queue = await testQueue({ settings: { concurrency: 2 }, jobs: { a: {}, b: {}, c: {} } });
  const ids = (await queue.add("a", 250)).flat();
  await queue.add("b");
  await queue.add("c");
  const [first, second] = await queue.admit();
  expect([first.id, second.job]).toEqual([ids[0], "b"]);
  expect(await queue.admit()).toEqual([]);
  await queue.end(first);
  expect(jobsOf(await queue.admit())).toEqual(["c"]);
  await queue.end(second);
  expect((await queue.admit())[0].id).toBe(ids[1]);
});

test("a job with many items takes every worker only while no other job wants one", async () => {
  const queue = await testQueue({
    settings: { concurrency: 3 },
    jobs: { wide: { for_each: "l.yaml" }, small: {} },
    files: { "l.yaml": items(150) },
  });
  await queue.add("wide");
  const running = await queue.admit();
  expect(jobsOf(running)).toEqual(["wide/c0", "wide/c1", "wide/c2"]);
  await queue.add("small");
  await queue.end(running[0]);
  expect(jobsOf(await queue.admit())).toEqual(["small"]);
});

test("a large batch starts in order, and a pause or a spent budget stops it at once", async () => {
  const queue = await testQueue({
    settings: { concurrency: 1 },
    jobs: { wide: { for_each: "l.yaml", budget: { day: 3 } } },
    files: { "l.yaml": items(150) },
  });
  await queue.add("wide");
  await queue.end((await queue.admit())[0], SUCCEEDED, { usd: 1 });
  const second = await queue.admit();
  expect(jobsOf(second)).toEqual(["wide/c1"]);
  await queue.end(second[0], SUCCEEDED, { usd: 1 });
  await pause(queue.runtime);
  expect(await queue.admit()).toEqual([]);
  await resume(queue.runtime);
  expect(await queue.drain(undefined, { usd: 1 })).toBe(1);
  expect((await queue.runs()).filter(({ hold }) => hold === "budget")).toHaveLength(147);
});

test("jobs that write to one folder take turns, and readers do not wait", async () => {
  const writer = (workdir) => ({ workdir, tools: ["Edit(x/**)"] });
  const queue = await testQueue({
    jobs: { a: writer("site"), b: writer("site/docs"), c: { workdir: "site" } },
    files: { "site/docs/x": "" },
  });
  for (const job of ["a", "b", "c"]) await queue.add(job);
  const running = await queue.admit();
  expect(jobsOf(running)).toEqual(["a", "c"]);
  await queue.end(running[0]);
  expect(jobsOf(await queue.admit())).toEqual(["b"]);
});

test("of three $2 runs on a $5 day two start; the third is held, with one alert, until the next day", async () => {
  const job = { limits: { usd: 2 }, budget: { day: 5 } };
  const queue = await testQueue({ settings: { budget: { day: 5 } }, jobs: { a: job, b: job, c: job } });
  for (const name of ["a", "b", "c"]) await queue.add(name);
  const running = await queue.admit();
  expect(jobsOf(running)).toEqual(["a", "b"]);
  for (const run of running) await queue.end(run, SUCCEEDED, { usd: 2 });
  await queue.add("a", 3);
  expect([await queue.admit(), await queue.admit()]).toEqual([[], []]);
  expect((await queue.runs()).slice(2).map(({ status }) => status)).toEqual(Array(4).fill("held"));
  expect(await queue.signals("problem")).toMatchObject([
    { subject: "budget", detail: expect.stringContaining("$5.00 a day") },
  ]);
  expect(await queue.signals("notice")).toMatchObject([
    { title: "80% of the budget of the project ($5.00 a day) is spent" },
  ]);

  queue.now += DAY;
  expect(await queue.drain()).toBe(4);
  expect(await queue.signals("recovery")).toContainEqual({ kind: "recovery", subject: "budget" });
});

test("a run that waits only on reservations starts once they settle for less, and alerts no one", async () => {
  const queue = await testQueue({
    jobs: { a: { for_each: "l.yaml", budget: { day: 2.5 } } },
    files: { "l.yaml": items(5) },
  });
  await queue.add("a");
  expect(await queue.drain(undefined, { usd: 0.1 })).toBe(5);
  expect(await queue.signals("problem")).toEqual([]);
});

test("an item's budget holds that item alone, for the whole month", async () => {
  const queue = await testQueue({
    jobs: { a: { for_each: "l.yaml", budget: { item: { month: 1.5 } } } },
    files: { "l.yaml": items(2) },
  });
  await queue.add("a", 1, { items: ["c0"] });
  await queue.drain(undefined, { usd: 1 });
  queue.now += 3 * DAY;
  await queue.add("a");
  expect(jobsOf(await queue.admit())).toEqual(["a/c1"]);
});

test("an unknown cost is booked as the cap, and an unsent prompt as nothing", async () => {
  const queue = await testQueue({ jobs: { a: { limits: { usd: 2 } } } });
  await queue.add("a", 2);
  const killed = await queue.end((await queue.admit())[0], failure("timeout", ""), { usd: null });
  const refused = await queue.end((await queue.admit())[0], failure("guard", ""), { usd: null, prompted: 0 });
  expect([killed.cost, refused.cost]).toEqual([2_000_000, 0]);
});

test("whatever runs cost within their caps, and in whatever order they end, the budget holds", async () => {
  const [costs] = fc.sample(
    fc.array(fc.option(fc.integer({ min: 0, max: 30 })), { minLength: 200, maxLength: 200 }),
    { seed: 5, numRuns: 1 },
  );
  const job = { for_each: "l.yaml", limits: { usd: 0.3 }, budget: { day: 5 } };
  const queue = await testQueue({
    settings: { concurrency: 8, budget: { day: 5 } },
    jobs: { a: job, b: job },
    files: { "l.yaml": items(10) },
  });
  await queue.add("a", 10);
  await queue.add("b", 10);
  const running = await queue.admit();
  expect(running).toHaveLength(8);
  let committed = 0;
  for (const cents of costs) {
    if (running.length === 0) break;
    const [run] = running.splice((cents ?? 0) % running.length, 1);
    await queue.end(run, SUCCEEDED, { usd: cents === null ? null : cents / 100 });
    running.push(...(await queue.admit()));
    const spend = await currentSpend(queue.runtime.db, queue.now);
    committed = [...spend.map(({ day }) => day), ...running.map(({ reserved }) => reserved)].reduce(
      (a, b) => a + b,
      0,
    );
    expect(committed).toBeLessThanOrEqual(5_000_000);
  }
  expect(committed).toBeGreaterThan(4_700_000);
});

test("at 6 an hour, 44 free runs start 6 at a time, with one alert", async () => {
  const queue = await testQueue({ jobs: { a: { rate: "6/h" } } });
  await queue.add("a", 44);
  expect(await queue.drain()).toBe(6);
  queue.now += HOUR;
  expect(await queue.drain()).toBe(6);
  expect(await queue.signals("problem")).toMatchObject([{ cause: "rate" }]);
});

test("a paused job's runs wait for resume, and other jobs go on", async () => {
  const queue = await testQueue({ jobs: { a: {}, b: {} } });
  await pause(queue.runtime, "a");
  await queue.add("a", 5);
  await queue.add("b");
  expect(await queue.drain()).toBe(1);
  await resume(queue.runtime, "a");
  expect(await queue.drain()).toBe(5);
});

test.each([
  ["is gone", () => undefined],
  ["is now trusted", (job) => ({ ...job, trusted: true })],
])("a queued webhook is kept, with an alert, when its job %s", async (words, change) => {
  const queue = await testQueue({ jobs: { a: {} } });
  await queue.add("a", 1, { trigger: "webhook" });
  const job = change(queue.runtime.project.jobs.get("a"));
  queue.runtime.project = { ...queue.runtime.project, jobs: new Map(job && [["a", job]]) };
  expect(await queue.admit()).toEqual([]);
  expect(await queue.signals("problem")).toMatchObject([{ detail: expect.stringContaining(words) }]);
});

test("a run that stays queued for two hours raises an alert", async () => {
  const queue = await testQueue({ jobs: { a: {} } });
  await queue.add("a");
  const { db, project } = queue.runtime;
  await reportStuckRuns(db, project, queue.now + HOUR / 2);
  expect(await queue.signals("problem")).toEqual([]);
  await reportStuckRuns(db, project, queue.now + 2 * HOUR);
  expect(await queue.signals("problem")).toMatchObject([
    { title: "a is overdue: a run has been queued for 2h" },
  ]);
});

test("the time that a run was held does not make it overdue", async () => {
  const queue = await testQueue({ jobs: { a: {} } });
  await queue.add("a", 2);
  await pause(queue.runtime);
  await queue.admit();
  queue.now += 2 * HOUR;
  await resume(queue.runtime);
  expect(await queue.admit()).toHaveLength(1);
  await reportStuckRuns(queue.runtime.db, queue.runtime.project, queue.now);
  expect(await queue.signals("problem")).toEqual([]);
});

test("a run that comes back to the head of a held lane brings the lane's reason up to date", async () => {
  const queue = await testQueue({ jobs: { job: { limits: { usd: 2 }, budget: { day: 3 } } } });
  await queue.add("job", 2);
  const [first] = await queue.admit();
  await queue.admit();
  expect(await queue.runs()).toMatchObject([{ status: "running" }, { hold: "reserved" }]);
  await queue.end(
    first,
    { status: "failed", reason: "crash", message: "It died.", transient: true },
    { usd: null },
  );
  await queue.admit();
  expect(await queue.runs()).toMatchObject([{ hold: "budget" }, { hold: "budget" }]);
});
