import { afterEach, expect, test, vi } from "vitest";
import { pauses } from "../../../src/store/pauses.ts";
import { HOUR, MINUTE, SECOND } from "../../../src/time.ts";
import { startOverdueCheck } from "../../../src/triggers/cron/overdue.ts";
import { startScheduler } from "../../../src/triggers/cron/scheduler.ts";
import { testRuntime } from "../../support/project.ts";
import { jam, passTime as pass } from "../../support/store.ts";
import { editJob, moveRuns, runsOf, signalsOf, started } from "../../support/triggers.ts";

afterEach(() => vi.useRealTimers());

const cronJob = (schedule, more = {}) => ({ on: { cron: { schedule, timezone: "UTC", ...more } } });

/** Moves the wall clock alone, as a sleep or a correction does: timers notice nothing. */
const setClock = (time) => vi.setSystemTime(`2027-01-${time.replace(" ", "T")}Z`);

async function scheduling(time, job, { jobs = {}, ...project } = {}) {
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
  setClock(time);
  const runtime = await testRuntime({ jobs: { job, ...jobs }, ...project });
  const scene = {
    runtime,
    service: await started(startScheduler, runtime),
    async restart(whileDown = () => {}) {
      await scene.service.stop();
      await whileDown();
      scene.service = await started(startScheduler, runtime);
    },
    history: async () =>
      (await runsOf(runtime)).map(
        ({ status, summary }) => `${status}: ${summary.replace(/2027-01-| UTC/g, "")}`,
      ),
    finishRuns: () => moveRuns(runtime, "queued", { status: "succeeded" }),
  };
  return scene;
}

test("a slot is queued on the second, and dated in the job's zone", async () => {
  const scene = await scheduling("04 17:59:58", cronJob("0 7 * * *", { timezone: "Pacific/Auckland" }));
  const nudged = vi.fn();
  scene.runtime.nudges.on("queued", nudged);
  await pass(2 * SECOND - 1);
  expect(await scene.history()).toEqual([]);
  await pass(1);
  expect(await runsOf(scene.runtime)).toMatchObject([
    { trigger: "cron", status: "queued", date: "2027-01-05" },
  ]);
  expect(nudged).toHaveBeenCalledOnce();
  expect(scene.service.lastTick()).toBe(Date.now());
});

test("a weekly slot runs when the timer wakes late, even with catch_up: 0", async () => {
  const scene = await scheduling("04 06:59:59", cronJob("0 7 * * mon", { catch_up: 0 }));
  setClock("04 07:00:04");
  await pass(SECOND);
  expect(await scene.history()).toEqual(["queued: slot of 04 07:00"]);
});

test("a night's sleep does not move the next day's slot", async () => {
  const scene = await scheduling("04 23:00", cronJob("0 13 * * *"));
  setClock("05 08:00");
  await pass(5 * HOUR - SECOND);
  expect(await scene.history()).toEqual([]);
  await pass(SECOND);
  expect(await scene.history()).toEqual(["queued: slot of 05 13:00"]);
});

test("a slot slept through runs within seconds of waking", async () => {
  const scene = await scheduling("04 23:00", cronJob("0 3 * * *"));
  setClock("05 08:00");
  await pass(5 * SECOND);
  expect(await scene.history()).toEqual(["queued: catch-up for the slot of 05 03:00"]);
});

test("a new job does not catch up, and a short outage gives one catch-up and no alert", async () => {
  const scene = await scheduling("04 12:36", cronJob("37 12 * * *"));
  expect(await scene.history()).toEqual([]);
  await scene.restart(() => setClock("04 12:38:30"));
  await scene.restart();
  expect(await scene.history()).toEqual(["queued: catch-up for the slot of 04 12:37"]);
  expect(await signalsOf(scene.runtime)).toEqual([]);
});

test("three days down give each job one run, dated as its latest slot, and one notice in all", async () => {
  const scene = await scheduling("04 00:30", cronJob("@hourly"), { jobs: { other: cronJob("0 23 * * *") } });
  await scene.restart(() => setClock("07 00:30"));
  expect(await runsOf(scene.runtime)).toMatchObject([
    {
      job: "job",
      status: "skipped",
      message: expect.stringContaining("from 2027-01-04 01:00 UTC to 2027-01-06 23:00 UTC"),
    },
    { job: "job", status: "queued", date: "2027-01-07" },
    { job: "other", status: "skipped" },
    { job: "other", status: "queued", date: "2027-01-06" },
  ]);
  expect(await signalsOf(scene.runtime)).toMatchObject([
    { kind: "notice", title: "2 jobs missed scheduled runs" },
  ]);
});

test("a slot older than catch_up is reported, not run", async () => {
  const scene = await scheduling("04 06:00", cronJob("0 7 * * *", { catch_up: "1h" }));
  await scene.restart(() => setClock("04 10:00"));
  expect(await scene.history()).toEqual(["skipped: missed slot of 04 07:00"]);
  expect(await signalsOf(scene.runtime)).toMatchObject([
    { job: "job", detail: expect.stringContaining("3h late") },
  ]);
});

test("a clock that steps back repeats no slot, with or without a restart", async () => {
  const scene = await scheduling("04 08:59:59", cronJob("0 9 * * *"));
  await pass(SECOND);
  await scene.finishRuns();
  for (const stepBack of [(step) => step(), scene.restart]) {
    await stepBack(() => setClock("04 08:58"));
    await pass(3 * MINUTE);
  }
  expect(await scene.history()).toEqual(["succeeded: slot of 04 09:00"]);
});

test("a clock that was weeks ahead does not silence the job for weeks", async () => {
  const scene = await scheduling("30 12:00", cronJob("0 9 * * *"));
  setClock("04 08:59");
  await pass(MINUTE + 5 * SECOND);
  expect(await scene.history()).toEqual(["queued: slot of 04 09:00"]);
});

test("a slow run has one slot waiting behind it, and the others are recorded as skipped", async () => {
  const scene = await scheduling("04 09:00", cronJob("* * * * *"));
  await pass(MINUTE);
  await moveRuns(scene.runtime, "queued", { status: "running" });
  await pass(3 * MINUTE);
  const skipped = { status: "skipped", message: "The run of an earlier slot is still waiting." };
  expect(await runsOf(scene.runtime)).toMatchObject([
    { status: "running" },
    { status: "queued" },
    skipped,
    skipped,
  ]);
});

test("slots are skipped while the job is paused, and resuming brings none back", async () => {
  const scene = await scheduling("04 09:00", cronJob("* * * * *"));
  await pauses.write(scene.runtime.db, { all: false, jobs: ["job"] });
  await pass(MINUTE);
  await pauses.clear(scene.runtime.db);
  await pass(MINUTE);
  expect(await runsOf(scene.runtime)).toMatchObject([
    { status: "skipped", message: "The job was paused at the slot of 2027-01-04 09:01 UTC." },
    { status: "queued", summary: "slot of 2027-01-04 09:02 UTC" },
  ]);
});

test("one held item does not hold back the others", async () => {
  const job = { ...cronJob("* * * * *"), for_each: "clients.yaml" };
  const scene = await scheduling("04 09:00", job, { files: { "clients.yaml": ["a", "b"] } });
  await pass(MINUTE);
  await scene.runtime.db.updateTable("runs").set({ status: "held" }).where("item", "=", "a").execute();
  await scene.finishRuns();
  await pass(MINUTE);
  const runs = await runsOf(scene.runtime);
  expect(runs.map(({ item, status }) => `${item} ${status}`)).toEqual([
    "a held",
    "b succeeded",
    "a skipped",
    "b queued",
  ]);
});

test("a schedule edited from 06:00 to 07:00 and reloaded five times runs once, at 07:00", async () => {
  const scene = await scheduling("04 05:59", cronJob("0 6 * * *"));
  for (let reloads = 0; reloads < 5; reloads++) {
    await scene.restart(() => editJob(scene.runtime, "job", cronJob("0 7 * * *")));
    await pass(20 * MINUTE);
  }
  expect(await scene.history()).toEqual(["queued: slot of 04 07:00"]);
});

test("an edit catches up on nothing, unless it only respells the schedule or mends the file", async () => {
  const scene = await scheduling("04 05:00", cronJob("0 12 * * *"));
  const editAt = (time, job) =>
    scene.restart(() => {
      setClock(time);
      editJob(scene.runtime, "job", job);
    });
  await editAt("04 08:00", cronJob("0 7 * * 1,2"));
  await editAt("05 06:00", { nonsense: true });
  expect(await scene.history()).toEqual([]);
  await editAt("05 08:00", cronJob("00 07 * * mon-tue"));
  expect(await scene.history()).toEqual(["queued: catch-up for the slot of 05 07:00"]);
});

test("two schedulers on one store fire a slot once", async () => {
  const scene = await scheduling("04 08:59:59", cronJob("0 9 * * *"));
  await started(startScheduler, scene.runtime);
  await pass(10 * SECOND);
  expect(await scene.history()).toEqual(["queued: slot of 04 09:00"]);
});

test("a slot that cannot be stored is told of, shows as overdue, and runs once the store is back", async () => {
  const scene = await scheduling("04 08:59:59", cronJob("0 9 * * *"));
  const { runtime } = scene;
  const unstorable = vi.fn();
  runtime.nudges.on("unstorable", unstorable);
  await started(startOverdueCheck, runtime);
  const unjam = await jam(runtime.db, "runs", "summary");
  await pass(10 * MINUTE);
  expect(unstorable.mock.calls[0][0].detail).toContain("summary");
  expect(Date.now() - scene.service.lastTick()).toBeGreaterThan(9 * MINUTE);
  expect(await signalsOf(runtime)).toMatchObject([{ kind: "problem", subject: "overdue:job" }]);
  await unjam();
  await pass(3 * MINUTE);
  expect(await scene.history()).toEqual(["queued: catch-up for the slot of 04 09:00"]);
  expect((await signalsOf(runtime)).slice(1)).toEqual([{ kind: "recovery", subject: "overdue:job" }]);
});

test("a dead timer raises one overdue alert, and a sleep raises none", async () => {
  const scene = await scheduling("04 08:30", cronJob("@hourly"));
  await started(startOverdueCheck, scene.runtime);
  await pass(2 * MINUTE - 1);
  setClock("04 09:30");
  await pass(10 * MINUTE);
  expect(await signalsOf(scene.runtime)).toEqual([]);
  await scene.service.stop();
  await pass(2 * HOUR);
  expect(await signalsOf(scene.runtime)).toMatchObject([
    { subject: "overdue:job", detail: expect.stringContaining("10:00 UTC") },
  ]);
});
