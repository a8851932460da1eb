import { expect, test } from "vitest";
import { eventually, runleash, runleashJson, startDaemon, storedRuns } from "../../support/cli.ts";
import { testModel } from "../../support/model.ts";
import { projectFolder } from "../../support/project.ts";
import { expectOneRunEachDespiteKills } from "../../support/webhook-crashes.ts";
import { fromGitHub, post, webhookJob } from "../../support/webhooks.ts";

test("300 deliveries across 3 kills have one run each", async () => {
  await expectOneRunEachDespiteKills({ deliveries: 300, kills: 3 });
});

test("events that arrive during a run are answered at once, outlive a crash, and run in turn", async () => {
  const model = await testModel(({ body }) => {
    const [marker] = JSON.stringify(body.messages).match(/event-\d/);
    return model.requests.length === 1 ? new Promise(() => {}) : `I saw ${marker}.`;
  });
  const folder = projectFolder({ jobs: { hook: { ...webhookJob(), tools: [] } } });
  const first = await startDaemon(folder, model);
  const deliver = (n) => post(`${first.url}/hooks/hook`, fromGitHub({ name: `event-${n}` }));
  const { run } = await deliver(0);
  await eventually(() => expect(model.requests).toHaveLength(1));
  for (const n of [1, 2, 3]) expect((await deliver(n)).reason).toBe("accepted");
  await first.kill();

  await startDaemon(folder, model);
  await runleash(folder, ["cancel", run]);
  const runs = await eventually(async () => {
    const later = (await storedRuns(folder)).slice(1);
    expect(later.map(({ result }) => result)).toEqual([1, 2, 3].map((n) => `I saw event-${n}.`));
    return later;
  });
  expect(runs[0].finished_at <= runs[1].started_at && runs[1].finished_at <= runs[2].started_at).toBe(true);
});

test("send and deliveries say what became of a file", async () => {
  const folder = projectFolder({
    jobs: { hook: webhookJob({ events: "issues" }) },
    files: { "event.json": { action: "opened" } },
  });
  expect((await runleash(folder, ["deliveries", "hook"])).stdout).toContain(
    "No request has reached /hooks/hook",
  );
  expect(await runleash(folder, ["deliveries", "hok"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`Did you mean "hook"?`),
  });
  await runleash(folder, ["pause"]);
  const daemon = await startDaemon(folder);
  const send = ["send", "hook", "event.json", "--url", daemon.url];
  const { run } = await runleashJson(folder, send);
  const again = await runleash(folder, send);
  expect([again.exitCode, again.stdout]).toEqual([1, expect.stringContaining(`runleash retry ${run}`)]);
  await runleash(folder, [...send, "--event", "push"]);
  await daemon.stop();

  const { stdout } = await runleash(folder, ["deliveries", "hook"]);
  expect(stdout).toMatch(/hook +200 other_event +push\.opened +wanted: issues\n.*duplicate.*\n.*accepted/);
  expect(stdout).toMatch(/^1 +hook +200 other_event +Its type is not among the job's `events`\.$/m);
});
