import { expect, test, vi } from "vitest";
import { openIncidents } from "../../src/store/incidents.ts";
import { DAY, HOUR, MINUTE } from "../../src/time.ts";
import { alertDesk, problem, recovery } from "./desk.ts";

async function everyMinute(desk, minutes, signalAt) {
  for (let minute = 0; minute < minutes; minute++) {
    await desk.signal(signalAt(minute));
    vi.setSystemTime(Date.now() + MINUTE);
  }
}

test("a job that fails every minute for a day sends four messages, and one on recovery", async () => {
  const desk = await alertDesk();
  await everyMinute(desk, 24 * 60, (minute) =>
    problem({ run: { id: `run${minute}`, item: "", exitCode: 1, usd: 0 } }),
  );
  expect(await openIncidents(desk.runtime.db)).toMatchObject([{ subject: "job:triage", failures: 1440 }]);
  await desk.signal(recovery, recovery);
  await desk.pass(DAY);
  expect(desk.titles()).toEqual([
    "triage failed",
    ...[6, 12, 18].map((hours) => `Unresolved for ${hours}h: triage failed`),
    "Recovered: triage",
  ]);
  expect(desk.ops.accepted[1].run.id).toBe("run360");
  expect(await openIncidents(desk.runtime.db)).toEqual([]);
});

test("a new cause is a new alert at once, but causes that alternate are not", async () => {
  const desk = await alertDesk();
  await everyMinute(desk, 20, (minute) => problem({ cause: minute % 2 ? "auth" : "timeout" }));
  expect(desk.ops.accepted.map(({ reason }) => reason)).toEqual(["timeout", "auth"]);
});

test("causes that never repeat do not flood", async () => {
  const desk = await alertDesk();
  await everyMinute(desk, 30, (minute) => problem({ cause: `cause ${minute}` }));
  expect(desk.titles()).toHaveLength(4);
});

test("a job that flaps says so once, and recovers only when it has stayed well", async () => {
  const desk = await alertDesk();
  await everyMinute(desk, 60, (minute) => (minute % 2 ? recovery : problem()));
  expect(desk.titles()).toEqual(["triage failed", "Recovered: triage", "Flapping: triage failed"]);
  await desk.pass(HOUR);
  await desk.signal(problem());
  expect(desk.titles().slice(3)).toEqual(["Recovered: triage", "triage failed"]);
});

test("a problem that is signalled once is recalled after a day, then weekly", async () => {
  const desk = await alertDesk();
  await desk.signal(problem());
  for (let day = 0; day < 14; day++) await desk.pass(DAY);
  expect(desk.titles()).toEqual([
    "triage failed",
    "Unresolved for 24h: triage failed",
    "Unresolved for 8d: triage failed",
  ]);
});

test("a job that was removed is not recalled", async () => {
  const desk = await alertDesk({ jobs: {} });
  await desk.signal(problem());
  await desk.pass(DAY);
  expect(desk.titles()).toEqual(["triage failed"]);
  expect(await openIncidents(desk.runtime.db)).toEqual([]);
});

test("every problem is in the log, with no channel too", async () => {
  const { signal, runtime } = await alertDesk({ channels: [] });
  await signal(problem({ command: "runleash show r1" }));
  await signal(problem({ detail: "Line one\nforged line" }));
  expect(runtime.logged).toEqual([
    "ALERT triage failed | It ran out of time. | Next: runleash show r1",
    "ALERT Again: triage failed | Line one forged line",
  ]);
});

test("a notice that repeats is sent once in six hours", async () => {
  const desk = await alertDesk();
  const summary = problem({ kind: "notice", subject: "batch:triage", cause: "28 sent", title: "28 sent" });
  await everyMinute(desk, 10, () => summary);
  expect(desk.titles()).toEqual(["28 sent"]);
  await desk.pass(6 * HOUR);
  await desk.signal(summary);
  expect(desk.titles()).toEqual(["28 sent", "28 sent"]);
});

test.each(["notice", "success"])("a stream of %s signals becomes one summary an hour", async (kind) => {
  const desk = await alertDesk({ settings: { notify: { success: "ops" } } });
  const many = (count) =>
    Array.from({ length: count }, (_, n) => problem({ kind, cause: `r${n}`, title: `Run ${n}` }));
  await desk.signal(...many(300));
  await desk.pass(HOUR);
  await desk.pass(HOUR);
  await desk.signal(...many(1));
  expect(desk.titles()).toEqual([
    ...["Run 0", "Run 1", "Run 2", "Run 3", "Run 4"],
    "Run 299 (and 294 more like it in the last hour)",
    "Run 0",
  ]);
});

test("an outage that fails a hundred jobs sends ten alerts and a list of the rest", async () => {
  const desk = await alertDesk();
  await desk.signal(
    ...Array.from({ length: 100 }, (_, n) => problem({ subject: `job:j${n}`, title: `j${n} failed` })),
  );
  await desk.pass(5 * MINUTE);
  expect(desk.titles()).toHaveLength(11);
  expect(desk.ops.accepted[10].text.split("\n")).toHaveLength(90);
});
