import { expect, onTestFinished, test, vi } from "vitest";
import { startHeartbeat } from "../../src/alerts/heartbeat.ts";
import { testRuntime } from "../support/project.ts";
import { startReceiver } from "../support/receiver.ts";

async function startBeating(health, answer) {
  const monitor = await startReceiver(answer);
  const runtime = await testRuntime({
    settings: { heartbeat: { url: `${monitor.url}/ping`, every: "5ms" } },
  });
  onTestFinished(startHeartbeat(runtime, health).stop);
  return { pings: monitor.requests, logged: runtime.logged };
}

test("pings stop while the scheduler is stuck, and resume with it", async () => {
  const health = vi.fn(async () => undefined);
  const { pings, logged } = await startBeating(health);
  await vi.waitUntil(() => pings.length >= 2);

  health.mockResolvedValue("the scheduler is stuck");
  await vi.waitUntil(() => logged.length > 0);
  const [pinged, asked] = [pings.length, health.mock.calls.length];
  await vi.waitUntil(() => health.mock.calls.length > asked + 3);
  expect(pings).toHaveLength(pinged);
  expect(logged).toEqual(["heartbeat: withheld, because the scheduler is stuck"]);

  health.mockResolvedValue(undefined);
  await vi.waitUntil(() => pings.length > pinged);
});

test("a monitor that answers 200 for a check that it does not have is reported", async () => {
  const { logged } = await startBeating(
    async () => undefined,
    () => ({ status: 200, body: "OK (not found)" }),
  );
  await expect.poll(() => logged).toEqual(["heartbeat: the monitor has no check at this url"]);
});
