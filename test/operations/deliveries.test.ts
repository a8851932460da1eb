import { expect, test } from "vitest";
import { listDeliveries } from "../../src/operations/deliveries.ts";
import { rememberSecret } from "../../src/redaction.ts";
import { pruneWebhookRecords } from "../../src/store/webhook-log.ts";
import { DAY } from "../../src/time.ts";
import { Recorder } from "../../src/triggers/webhook/recorder.ts";
import { testRuntime } from "../support/project.ts";
import { fromGitHub, post, testListener, webhookJob } from "../support/webhooks.ts";

test("each request is explained, with the mistyped addresses that may have been meant for the job", async () => {
  const hooks = await testListener({ events: "issues" }, { jobs: { other: webhookJob() } });
  const { run } = await hooks.post(fromGitHub({ n: 1 }));
  await hooks.post(fromGitHub({ n: 2 }, { "x-github-event": "push" }));
  await hooks.post({ body: "{}" });
  await post(`${hooks.url()}/hook`, fromGitHub({ n: 3 }));
  await hooks.post(fromGitHub({ n: 4 }), "other");
  await hooks.restart();
  const { recent } = await listDeliveries(hooks.runtime.db, "hook");
  expect(recent).toMatchObject([
    { job: null, status: 404, detail: "/hook" },
    { job: "hook", outcome: "refused", reason: "unsigned", detail: "no x-hub-signature-256 header" },
    { job: "hook", outcome: "ignored", reason: "other_event", event: "push", detail: "wanted: issues" },
    { job: "hook", outcome: "accepted", run },
  ]);
  expect((await listDeliveries(hooks.runtime.db)).recent).toHaveLength(5);
});

test("a flood is counted in full, written at once, and pushes no real delivery out of the log", async () => {
  const runtime = await testRuntime();
  for (let round = 0; round < 3; round++) {
    const recorder = new Recorder(runtime);
    recorder.record("hook", { reason: "accepted", run: `run${round}` });
    for (let n = 0; n < 10_000; n++) {
      recorder.record("hook", { reason: "bad_signature" });
      recorder.record("hook", { reason: "duplicate" });
    }
    await recorder.stop();
  }
  const { recent, totals } = await listDeliveries(runtime.db, "hook", 1000);
  const kept = (wanted) => recent.filter(({ reason }) => reason === wanted).length;
  expect([kept("accepted"), kept("bad_signature"), kept("duplicate")]).toEqual([3, 3, 100]);
  expect(Object.fromEntries(totals.map(({ reason, count }) => [reason, count]))).toEqual({
    accepted: 3,
    bad_signature: 30_000,
    duplicate: 30_000,
  });
});

test("a stranger's text is logged as one short line, without secrets, under no job", async () => {
  rememberSecret("hunter2-hunter2");
  const hooks = await testListener();
  await hooks.post({}, `hunter2-hunter2%1B%0A${"x".repeat(5000)}`);
  await hooks.restart();
  const [entry] = (await listDeliveries(hooks.runtime.db)).recent;
  expect(entry).toMatchObject({ job: null, detail: "/hooks/[redacted]  ".padEnd(200, "x") });
});

test("pruning drops old entries and spent marks, and keeps the totals", async () => {
  const hooks = await testListener({ from: "generic", header: "x-hub-signature-256", prefix: "sha256=" });
  const { db } = hooks.runtime;
  await hooks.post(fromGitHub({ n: 1 }));
  await hooks.restart();
  await pruneWebhookRecords(db, Date.now() + 31 * DAY);
  expect(await listDeliveries(db)).toMatchObject({ recent: [], totals: [{ reason: "accepted", count: 1 }] });
  expect(await db.selectFrom("webhook_marks").selectAll().execute()).toEqual([]);
});
