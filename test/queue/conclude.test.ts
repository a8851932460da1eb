import { describe, expect, test } from "vitest";
import { approveRuns, rejectRuns, retryRuns } from "../../src/operations/control.ts";
import { resume } from "../../src/operations/pause.ts";
import { failure } from "../../src/outcome.ts";
import { concludeAttempt } from "../../src/queue/conclude.ts";
import { interruption } from "../../src/queue/recovery.ts";
import { readFiles, replaceFiles } from "../../src/store/files.ts";
import { HOUR, MINUTE } from "../../src/time.ts";
import { SUCCEEDED, testQueue } from "../support/queue.ts";

const tenJobs = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`j${index}`, {}]));

describe("the breaker", () => {
  async function tripped(outcome) {
    const queue = await testQueue({ jobs: tenJobs });
    for (const job of Object.keys(tenJobs)) await queue.add(job);
    expect(await queue.drain(() => outcome)).toBe(4);
    return queue;
  }

  test("an expired login holds every job, alerts once, and loses no event", async () => {
    const expired = failure("auth", "Log in again.");
    const queue = await tripped(expired);
    expect((await queue.runs()).map(({ hold }) => hold)).toEqual(Array(10).fill("account"));
    expect(await queue.signals("problem")).toMatchObject([
      { subject: "account", detail: expect.stringContaining("Log in again.") },
    ]);

    queue.now += MINUTE;
    expect(await queue.drain(() => expired)).toBe(1);
    queue.now += MINUTE;
    expect(await queue.drain()).toBe(0);
    queue.now += MINUTE;
    expect(await queue.drain()).toBe(10);
    expect(await queue.signals("recovery")).toContainEqual({ kind: "recovery", subject: "account" });
  });

  test("a plan limit holds all until it resets", async () => {
    const reset = Date.parse("2027-01-04T16:00Z");
    const queue = await tripped(failure("quota", "Limit reached.", { retryAt: reset }));
    queue.now = reset - 1;
    expect(await queue.drain()).toBe(0);
    queue.now = reset;
    expect(await queue.drain()).toBe(10);
  });

  test("without a reset time it tries once an hour, or on resume", async () => {
    const empty = failure("quota", "No credit.");
    const queue = await tripped(empty);
    queue.now += HOUR - 1;
    expect(await queue.drain(() => empty)).toBe(0);
    queue.now += 1;
    expect(await queue.drain(() => empty)).toBe(1);
    await resume(queue.runtime);
    queue.now = Math.max(queue.now, Date.now()) + 1;
    expect(await queue.drain()).toBe(10);
  });

  test("a run that began before the limit was hit does not lift the hold by succeeding", async () => {
    const queue = await testQueue({ jobs: { a: {}, b: {} } });
    await queue.add("a");
    await queue.add("b");
    const [a, b] = await queue.admit();
    await queue.end(a, failure("quota", "Limit reached."));
    await queue.end(b);
    expect(await queue.admit()).toEqual([]);
  });

  test("a shell that lacks the daemon's key fails its own run, and holds no other", async () => {
    const queue = await testQueue({ jobs: { a: {}, b: {} } });
    const { db, project } = queue.runtime;
    await queue.add("a");
    const [run] = await queue.admit();
    await concludeAttempt(db, project, run, failure("auth", "No key."), { mayRetry: false, now: queue.now });
    expect(await queue.signals("problem")).toMatchObject([{ subject: "job:a", cause: "auth" }]);
    await queue.add("b");
    expect(await queue.drain()).toBe(1);
  });
});

describe.each([
  ["a passing API error", failure("api", "Overloaded.", { transient: true })],
  ["an interruption", interruption("the daemon died")],
])("%s", (_, outcome) => {
  test("is retried twice, then reported", async () => {
    const queue = await testQueue({ jobs: { a: {} } });
    await queue.add("a");
    let starts = 0;
    for (let hour = 0; hour < 5; hour++, queue.now += HOUR) starts += await queue.drain(() => outcome);
    expect(starts).toBe(3);
    expect(await queue.signals("problem")).toMatchObject([{ cause: outcome.reason }]);
  });

  test("is never retried once the run may have written", async () => {
    const queue = await testQueue({ jobs: { a: {} } });
    await queue.add("a");
    expect(await queue.end((await queue.admit())[0], outcome, { may_write: 1 })).toMatchObject({
      status: "failed",
      reason: outcome.reason,
    });
  });
});

test("a receiver cannot put a delivery off for more than an hour", async () => {
  const queue = await testQueue({ jobs: { a: {} } });
  await queue.add("a");
  const busy = failure("delivery", "Busy.", { transient: true, retryAt: queue.now + 1000 * HOUR });
  await queue.drain(() => busy, { stage: "deliver" });
  queue.now += HOUR;
  expect(await queue.drain()).toBe(1);
});

describe("a job has not recovered", () => {
  test("when another item succeeds, but has once the failing item is off its list", async () => {
    const queue = await testQueue({ jobs: { a: { for_each: "l.yaml" } }, files: { "l.yaml": ["x", "y"] } });
    const run = (item, outcome) =>
      queue.add("a", 1, { items: [item] }).then(() => queue.drain(() => outcome));
    await run("x", failure("empty", ""));
    await run("y", SUCCEEDED);
    expect(await queue.signals("recovery")).toEqual([]);
    queue.runtime.project.jobs.get("a").items.shift();
    await run("y", SUCCEEDED);
    expect(await queue.signals("recovery")).toHaveLength(1);
  });

  test.each([
    ["deliver", 0],
    ["agent", 1],
  ])("by skipping, if a result is undelivered: a failure at %s", async (stage, recoveries) => {
    const queue = await testQueue({ jobs: { a: {} } });
    await queue.add("a", 2);
    await queue.end((await queue.admit())[0], failure("crash", ""), { stage });
    await queue.drain(() => ({ status: "skipped", message: "Nothing to do." }));
    expect(await queue.signals("recovery")).toHaveLength(recoveries);
  });
});

test("an attempt that has been taken over can change nothing", async () => {
  const queue = await testQueue({ jobs: { a: {} } });
  await queue.add("a");
  const [first] = await queue.admit();
  await queue.end(first, interruption("its owner died"));
  await queue.admit();
  expect(await queue.end(first, SUCCEEDED, { usd: 1 })).toBeUndefined();
  expect(await queue.runs()).toMatchObject([{ status: "running", attempt: 2, cost: 0 }]);
});

describe("a batch", () => {
  const clients = { "l.yaml": Array.from({ length: 30 }, (_, index) => `c${index}`) };

  test("ends with one summary, and has recovered only once every item has", async () => {
    const queue = await testQueue({ jobs: { a: { for_each: "l.yaml" } }, files: clients });
    await queue.add("a");
    const odd = { c3: failure("prepare", "No export."), c7: { status: "skipped", message: "Nothing new." } };
    await queue.drain(({ item }) => odd[item] ?? SUCCEEDED);
    expect(await queue.signals("notice")).toMatchObject([
      {
        title: "a: 28 sent, 1 skipped, 1 failed",
        detail: expect.stringContaining("c3: failed (prepare). No export.\nc7: skipped"),
      },
    ]);
    expect([await queue.signals("recovery"), await queue.signals("success")]).toEqual([[], []]);

    expect(await retryRuns(queue.runtime, { job: "a" })).toHaveLength(1);
    queue.now = Date.now() + 1;
    await queue.drain();
    expect(await queue.signals("recovery")).toEqual([{ kind: "recovery", subject: "job:a" }]);
    expect(await queue.signals("success")).toMatchObject([{ title: "a: 29 sent, 1 skipped" }]);
  });

  test("that awaits approval is news even if the last one did too", async () => {
    const queue = await testQueue({ jobs: { a: { for_each: "l.yaml" } }, files: { "l.yaml": ["x", "y"] } });
    await queue.add("a", 2);
    await queue.drain(() => ({ status: "awaiting_approval" }), { stage: "render" });
    expect(new Set((await queue.signals("notice")).map(({ cause }) => cause)).size).toBe(2);
  });

  test("asks for approval once, and a rejected result is not delivered by a retry", async () => {
    const queue = await testQueue({ jobs: { a: { for_each: "l.yaml", approve: true } }, files: clients });
    const [[first]] = await queue.add("a");
    await queue.drain(() => ({ status: "awaiting_approval" }), { stage: "render" });
    await rejectRuns(queue.runtime, { run: first });
    expect(await approveRuns(queue.runtime, { job: "a" })).toHaveLength(29);
    queue.now = Date.now() + 1;
    await queue.drain();
    expect((await queue.signals("notice")).map(({ title }) => title)).toEqual([
      "a: 30 awaiting approval",
      "a: 29 sent, 1 cancelled",
    ]);
    await retryRuns(queue.runtime, { run: first });
    expect((await queue.runs())[0]).toMatchObject({ status: "queued", stage: "render" });
  });
});

test("`after` hands each item its own result, and nothing follows a failure", async () => {
  const jobs = { a: { for_each: "l.yaml" }, b: { for_each: "l.yaml", on: { after: "a" } } };
  const queue = await testQueue({ jobs, files: { "l.yaml": ["x", "y"] } });
  const { db } = queue.runtime;
  await queue.add("a");
  const [x, y] = await queue.admit();
  await replaceFiles(db, x.id, "result", [{ name: "result.md", content: Buffer.from("for x") }]);
  await queue.end(x);
  await queue.end(y, failure("empty", ""));
  const followers = await queue.admit();
  expect(followers).toMatchObject([{ job: "b", item: "x", trigger: "after" }]);
  expect(await readFiles(db, followers[0].event, "input")).toEqual([
    { name: "input.md", content: Buffer.from("for x") },
  ]);
});
