import { once } from "node:events";
import { statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startDashboard } from "../../src/dashboard/server.ts";
import { dashboardAccess } from "../../src/operations/dashboard-access.ts";
import { finishRun } from "../../src/queue/conclude.ts";
import { addEvents } from "../../src/store/events.ts";
import { readPauses } from "../../src/store/pauses.ts";
import { takeDaemonLock } from "../../src/store/presence.ts";
import { readRun } from "../../src/store/runs.ts";
import { runleash, startDaemon } from "../support/cli.ts";
import { projectFolder, testRuntime } from "../support/project.ts";
import { startReceiver } from "../support/receiver.ts";

async function serve(health = async () => undefined) {
  const runtime = await testRuntime({ settings: { dashboard: "127.0.0.1:0" }, jobs: { triage: {} } });
  onTestFinished(takeDaemonLock(runtime.project.stateFolder).stop);
  onTestFinished((await startDashboard(runtime, health)).stop);
  const access = dashboardAccess(runtime.project);
  const { origin } = new URL(access.link);

  /** Unlike `fetch`, it can set Host. */
  async function ask(path, headers = {}, method = "GET") {
    const [response] = await once(request(new URL(path, origin), { method, headers }).end(), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const signIn = await ask(access.link);
  return { ...runtime, access, origin, ask, signIn, cookie: signIn.headers["set-cookie"][0].split(";")[0] };
}

test("the link trades its token for a cookie, and nothing is shown without one", async () => {
  const { ask, signIn, cookie, project } = await serve();
  expect(signIn).toMatchObject({
    status: 303,
    headers: { location: "/", "set-cookie": [expect.stringContaining("HttpOnly")] },
  });
  for (const path of [
    "/",
    "/runs",
    "/runs/a",
    "/runs/a/file",
    "/spend",
    "/webhooks",
    "/metrics",
    "/?token=",
    "/?token=wrong",
  ]) {
    expect(await ask(path, { cookie: `${cookie}x` }), path).toMatchObject({ status: 401 });
  }
  const { status, headers } = await ask("/", { cookie });
  expect(status).toBe(200);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(headers["cache-control"]).toBe("no-store");
  expect(statSync(join(project.stateFolder, "dashboard-token")).mode & 0o077).toBe(0);

  dashboardAccess(project, { renew: true });
  expect(await ask("/", { cookie })).toMatchObject({ status: 401 });
});

test("answers to its own names only, on any port", async () => {
  const { ask, cookie } = await serve();
  const statuses = {
    "localhost:9000": 200,
    "[::1]:8788": 200,
    "other.test": 403,
    "127.0.0.1.other.test": 403,
  };
  for (const [host, status] of Object.entries(statuses))
    expect(await ask("/", { cookie, host }), host).toMatchObject({ status });
});

test("an action needs both the cookie and the dashboard's own origin", async () => {
  const { ask, cookie, origin, db } = await serve();
  for (const headers of [
    {},
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { origin, "sec-fetch-site": "same-site" },
  ]) {
    expect(await ask("/pause", { cookie, ...headers }, "POST")).toMatchObject({ status: 403 });
  }
  expect(await ask("/pause", { origin }, "POST")).toMatchObject({ status: 401 });
  expect(await ask("/pause", { cookie, origin })).toMatchObject({ status: 404 });
  expect((await readPauses(db)).all).toBe(false);
  await ask("/pause", { cookie, origin }, "POST");
  expect((await readPauses(db)).all).toBe(true);
});

test("/metrics counts real runs, for a token that opens nothing else", async () => {
  const { ask, access, db, project } = await serve();
  const event = { job: project.jobs.get("triage"), trigger: "manual", summary: "" };
  const [[real], [rehearsal]] = await addEvents(db, [event, { ...event, mode: "rehearsal" }, event]);
  await finishRun(db, project, await readRun(db, real), { status: "succeeded" }, 1_700_000_000_000);
  await finishRun(db, project, await readRun(db, rehearsal), { status: "succeeded" });
  await db
    .insertInto("spend")
    .values({ day: new Date().toISOString().slice(0, 10), job: "triage", item: "", cost: 250_000 })
    .execute();

  const bearer = { authorization: `Bearer ${access.metrics_token}` };
  expect((await ask("/metrics", bearer)).body.split("\n")).toEqual(
    expect.arrayContaining([
      "runleash_healthy 1",
      'runleash_runs_total{job_name="triage",status="succeeded"} 1',
      'runleash_runs_total{job_name="triage",status="failed"} 0',
      'runleash_queue_depth{job_name="triage",status="queued"} 1',
      'runleash_last_success_timestamp_seconds{job_name="triage"} 1700000000',
      'runleash_spend_usd{period="day"} 0.25',
      'runleash_job_budget_usd{job_name="triage",period="month"} 100',
    ]),
  );
  expect(await ask("/", bearer)).toMatchObject({ status: 401 });
  expect(await ask(`/?token=${access.metrics_token}`)).toMatchObject({ status: 401 });
});

test("/healthz and the overview tell when the daemon is unwell", async () => {
  const { ask, cookie } = await serve(async () => "the scheduler has not worked for 3m");
  expect(await ask("/healthz")).toMatchObject({ status: 503, body: "the scheduler has not worked for 3m\n" });
  expect((await ask("/", { cookie })).body).toContain("the scheduler has not worked for 3m");
});

test("a busy port leaves the daemon running, and its holder gets no link", async () => {
  const { host } = new URL((await startReceiver()).url);
  const folder = projectFolder({ settings: { dashboard: host } });
  const daemon = await startDaemon(folder);
  expect(daemon.log()).toContain("Jobs run all the same");
  expect(await runleash(folder, ["dashboard"])).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringContaining("EADDRINUSE"),
  });
});
