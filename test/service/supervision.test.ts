import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { needsRestart } from "../../src/daemon/health.ts";
import { keepAlertCredentials } from "../../src/service/kept-credentials.ts";
import { startNotifier } from "../../src/service/notify.ts";
import { eventually, runleash, startDaemon } from "../support/cli.ts";
import { projectFolder, scratchFolder, testRuntime } from "../support/project.ts";
import { startReceiver } from "../support/receiver.ts";

/** Stands in for systemd-notify, and keeps what it is told. tools/qemu tries the real one. */
function systemd() {
  const folder = scratchFolder({ "systemd-notify": '#!/bin/sh\necho "$@" >> "$NOTIFY_SOCKET"\n', told: "" });
  const env = { PATH: folder, NOTIFY_SOCKET: join(folder, "told"), WATCHDOG_USEC: "80000" };
  return { env, told: () => readFileSync(env.NOTIFY_SOCKET, "utf8").trim().split("\n") };
}

async function alertedProject(settings = {}, files = {}) {
  const { url, accepted } = await startReceiver();
  const folder = projectFolder({
    settings: { channels: { ops: { type: "http", url } }, ...settings },
    files,
  });
  const runtimeFolder = scratchFolder();
  const stopWith = (SERVICE_RESULT, EXIT_STATUS) =>
    runleash(folder, ["service", "--report-exit"], {
      env: { SERVICE_RESULT, EXIT_STATUS, RUNTIME_DIRECTORY: runtimeFolder },
    });
  return { folder, stopWith, alerts: () => accepted.map((alert) => JSON.stringify(alert)) };
}

test.each([
  [undefined, "STATUS=Working WATCHDOG=1"],
  ["the store cannot be written: disk full", "STATUS=the store cannot be written: disk full WATCHDOG=1"],
  ["the queue has not worked for 2m", "STATUS=the queue has not worked for 2m"],
])("with the problem %j, systemd hears %j again and again", async (problem, message) => {
  const { env, told } = systemd();
  const notifier = await startNotifier(
    await testRuntime(),
    { health: async () => problem, needsRestart },
    env,
  );
  onTestFinished(notifier.stop);
  await eventually(() => expect(told().slice(0, 3)).toEqual(["READY=1", message, message]));
});

test("a crash loop is one alert, a clean stop is none, and the next start is the recovery", async () => {
  const { folder, stopWith, alerts } = await alertedProject();
  await stopWith("success", "0");
  expect(alerts()).toEqual([]);
  await stopWith("signal", "KILL");
  await stopWith("signal", "KILL");
  expect(alerts()).toEqual([expect.stringContaining("was killed by SIGKILL")]);
  const { env, told } = systemd();
  await startDaemon(folder, { env });
  expect(told()[0]).toBe("READY=1");
  await eventually(() => expect(alerts()[1]).toContain("Recovered: daemon"));
});

test("a death is told once even when the store cannot be opened", async () => {
  const { stopWith, alerts } = await alertedProject({}, { ".runleash/runleash.db": "not a database" });
  await stopWith("exit-code", "1");
  await stopWith("exit-code", "1");
  expect(alerts()).toEqual([expect.stringMatching(/exited with code 1.*store cannot be used/)]);
});

test("a death is told through a channel whose credential systemd has taken back", async () => {
  const { url, accepted } = await startReceiver();
  const folder = projectFolder({
    settings: { channels: { ops: { type: "http", url: { env: "OPS_URL" } } } },
  });
  const RUNTIME_DIRECTORY = scratchFolder();
  const CREDENTIALS_DIRECTORY = scratchFolder({ OPS_URL: url, ANTHROPIC_API_KEY: "no alert needs this" });
  keepAlertCredentials(loadProject(folder, { RUNTIME_DIRECTORY, CREDENTIALS_DIRECTORY }));
  expect(readdirSync(join(RUNTIME_DIRECTORY, "credentials"))).toEqual(["OPS_URL"]);
  await runleash(folder, ["service", "--report-exit"], {
    env: { RUNTIME_DIRECTORY, SERVICE_RESULT: "watchdog" },
  });
  expect(JSON.stringify(accepted)).toContain("hung, and was killed");
});
