import { expect, test } from "vitest";
import { eventually, runleash, runleashJson, startDaemon, storedRuns } from "../support/cli.ts";
import { projectFolder } from "../support/project.ts";
import { startReceiver } from "../support/receiver.ts";

test("a run's alert shows in status while its receiver is down, and the next daemon sends it", async () => {
  const ops = await startReceiver(() => ({ status: 502 }));
  const folder = projectFolder({
    settings: { channels: { ops: { type: "slack", url: ops.url } } },
    jobs: { audit: { prepare: ["sh", "-c", "echo no network >&2; exit 3"] } },
  });
  await runleash(folder, ["run", "audit"]);
  expect(await runleashJson(folder, ["status"])).toMatchObject({
    incidents: [{ subject: "job:audit", cause: "prepare" }],
    dead_channels: [{ channel: "ops", undelivered: 1 }],
  });

  ops.answer = () => {};
  await startDaemon(folder);
  await eventually(() => expect(ops.accepted).toHaveLength(1));
  const [run, ...reruns] = await storedRuns(folder);
  expect(ops.accepted[0].text).toMatch(
    new RegExp(`^🔴 audit failed.*no network.*Next: runleash show ${run.id}$`, "s"),
  );
  expect(reruns).toEqual([]);
});
