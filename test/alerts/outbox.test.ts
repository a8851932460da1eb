import { expect, onTestFinished, test, vi } from "vitest";
import { flushAlerts, startAlerts } from "../../src/alerts/service.ts";
import { channelHealth } from "../../src/store/outbox.ts";
import { addSignal } from "../../src/store/signals.ts";
import { DAY, MINUTE, SECOND } from "../../src/time.ts";
import { testStore } from "../support/project.ts";
import { alertDesk, problem, recovery } from "./desk.ts";

/** Unlike `vi.waitFor`, it leaves the faked clock alone. */
async function until(isDone) {
  while (!(await isDone())) await new Promise((resolve) => setTimeout(resolve, 5));
}

async function start(runtime) {
  const service = await startAlerts(runtime);
  onTestFinished(service.stop);
  return service;
}

test("alerts outlast two minutes of 502, and arrive once and in order", async () => {
  const desk = await alertDesk();
  const mended = Date.now() + 2 * MINUTE;
  desk.ops.answer = () => (Date.now() < mended ? { status: 502 } : undefined);
  await desk.signal(problem(), recovery);
  for (let step = 0; step < 40; step++) await desk.pass(5 * SECOND);
  expect(desk.titles()).toEqual(["triage failed", "Recovered: triage"]);
  expect(desk.ops.requests).toHaveLength(7);
  expect(new Set(desk.ops.requests.map(({ json }) => json.id)).size).toBe(2);
});

test("Retry-After holds the whole channel, whatever else happens", async () => {
  const desk = await alertDesk();
  desk.ops.answer = () =>
    desk.ops.requests.length === 1 ? { status: 429, headers: { "retry-after": "30" } } : undefined;
  await desk.signal(problem());
  await desk.signal(problem(), problem({ cause: "auth" }));
  await desk.pass(29 * SECOND);
  expect(desk.ops.requests).toHaveLength(1);
  await desk.pass(SECOND);
  expect(desk.titles()).toHaveLength(2);
});

test("a channel that gives 404 shows as undelivered, is reported on the other, and starts no quiet time", async () => {
  const desk = await alertDesk({ channels: ["ops", "pager"] });
  desk.ops.answer = () => ({ status: 404, body: "no_service" });
  await desk.signal(problem());
  expect(await channelHealth(desk.runtime.db)).toEqual([
    { channel: "ops", undelivered: 1, since: Date.now(), error: 'Channel "ops": HTTP 404: no_service' },
  ]);
  desk.ops.answer = () => {};
  await desk.signal(problem());
  expect(desk.titles("ops")).toEqual(["triage failed"]);
  expect(desk.titles("pager")).toEqual([
    "triage failed",
    'Alerts are not reaching channel "ops"',
    "Recovered: channel ops",
  ]);
  expect(await channelHealth(desk.runtime.db)).toEqual([]);
});

test("a message that a service refuses holds up no other, and never arrives out of order", async () => {
  const desk = await alertDesk();
  desk.ops.answer = ({ json }) => (json.kind === "failure" ? { status: 403 } : undefined);
  await desk.signal(problem(), recovery);
  desk.ops.answer = () => {};
  await desk.pass(DAY);
  expect(desk.titles()).toEqual(["Recovered: triage"]);
});

test("reminders do not pile up behind a dead channel, and a late alert says so", async () => {
  const desk = await alertDesk();
  desk.ops.answer = () => ({ status: 502 });
  await desk.signal(problem());
  await desk.pass(2 * DAY);
  desk.ops.answer = () => {};
  await desk.pass(15 * MINUTE);
  expect(desk.ops.accepted).toMatchObject([
    { text: "Delayed: this is from 2030-01-01 00:00 UTC.\nIt ran out of time." },
  ]);
});

test("an alert raised while its receiver is down arrives after a restart", async () => {
  const desk = await alertDesk();
  desk.ops.answer = () => "reset";
  await desk.signal(problem());
  desk.ops.answer = () => {};
  const db = await testStore(desk.runtime.project);
  await start({ ...desk.runtime, db });
  await until(() => desk.titles().length > 0);
  expect(desk.titles()).toEqual(["triage failed"]);
});

test("alerts for a channel that a process does not know are kept, until a start shows that it is gone", async () => {
  const { runtime, ops, signal, pass } = await alertDesk();
  ops.answer = () => ({ status: 502 });
  await signal(problem());
  runtime.project.settings.channels = {};
  await pass(MINUTE);
  expect(await channelHealth(runtime.db)).toMatchObject([{ undelivered: 1 }]);
  await start(runtime);
  expect(await channelHealth(runtime.db)).toEqual([]);
});

test("a receiver that hangs holds up no other channel and no stop, and its alert is kept", async () => {
  const { runtime, ops, titles } = await alertDesk({ channels: ["ops", "pager"] });
  ops.answer = () => "hang";
  const service = await start(runtime);
  for (const [index, cause] of ["timeout", "auth"].entries()) {
    await addSignal(runtime.db, problem({ cause }));
    runtime.nudges.emit("signalled");
    await until(() => titles("pager").length > index);
  }
  await service.stop();
  expect(await channelHealth(runtime.db)).toMatchObject([{ channel: "ops", undelivered: 2 }]);
});

test("a second process leaves a claimed message alone, until the claim runs out", async () => {
  const desk = await alertDesk();
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  desk.ops.answer = () => (desk.ops.requests.length === 1 ? held : undefined);
  const first = desk.signal(problem());
  await until(() => desk.ops.requests.length > 0);
  const db = await testStore(desk.runtime.project);
  await flushAlerts({ ...desk.runtime, db });
  expect(desk.ops.requests).toHaveLength(1);
  vi.setSystemTime(Date.now() + MINUTE);
  await flushAlerts({ ...desk.runtime, db });
  expect(desk.titles()).toEqual(["triage failed"]);
  release();
  await first;
});

test("a problem that cannot be stored is sent without the store, once, and to no client", async () => {
  const jobs = { report: { deliver: { channel: "client" } } };
  const { runtime, titles } = await alertDesk({ channels: ["ops", "client"], jobs });
  const service = await start(runtime);
  await runtime.db.schema.dropTable("outbox").execute();
  const full = problem({ subject: "store", job: undefined, cause: "full", title: "The disk is full" });
  for (let times = 0; times < 20; times++) runtime.nudges.emit("unstorable", full);
  await service.stop();
  expect([titles("ops"), titles("client")]).toEqual([["The disk is full"], []]);
  expect(runtime.logged.filter((line) => line.startsWith("ALERT"))).toHaveLength(1);
});
