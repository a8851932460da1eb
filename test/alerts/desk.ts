import { onTestFinished, vi } from "vitest";
import { flushAlerts } from "../../src/alerts/service.ts";
import { addSignal } from "../../src/store/signals.ts";
import { testRuntime } from "../support/project.ts";
import { startReceiver } from "../support/receiver.ts";

export const problem = (more) => ({
  kind: "problem",
  subject: "job:triage",
  job: "triage",
  cause: "timeout",
  title: "triage failed",
  detail: "It ran out of time.",
  ...more,
});

export const recovery = { kind: "recovery", subject: "job:triage" };

/** A project with a receiver behind each named channel, and a clock that only `pass` moves. */
export async function alertDesk({ channels = ["ops"], settings, jobs = { triage: {} }, files } = {}) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2030, 0, 1) });
  onTestFinished(() => vi.useRealTimers());
  const receivers = {};
  for (const name of channels) receivers[name] = await startReceiver();
  const defined = Object.fromEntries(
    channels.map((name) => [name, { type: "http", url: receivers[name].url }]),
  );
  const runtime = await testRuntime({ settings: { channels: defined, ...settings }, jobs, files });

  /** Each call is like a process of its own: all that it knows is in the store. */
  async function signal(...signals) {
    await runtime.db.transaction().execute(async (db) => {
      for (const one of signals) await addSignal(db, one);
    });
    await flushAlerts(runtime);
  }
  async function pass(ms) {
    vi.setSystemTime(Date.now() + ms);
    await flushAlerts(runtime);
  }
  const titles = (name = "ops") => receivers[name].accepted.map(({ title }) => title);
  return { ...receivers, runtime, signal, pass, titles };
}
