import { execa } from "execa";
import { expect, test } from "vitest";
import { eventually } from "../support/cli.ts";
import { heldReply, scenario } from "../support/scenario.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

test("a full disk gives an alert and a 503, loses nothing acknowledged, and needs no restart", async () => {
  const held = heldReply();
  const project = await scenario({
    replies: [held.reply],
    jobs: { hook: { ...webhookJob(), deliver: { file: "{{run}}.md" } } },
  });
  const daemon = await project.start();
  const send = async (n) => (await post(`${daemon.url}/hooks/hook`, fromGitHub({ n }))).status;
  const health = async () => (await fetch(`${daemon.url}/healthz`)).status;
  // The kernel then fails the daemon's writes past this offset, as a full disk would, and no mount is needed.
  const limitFiles = (size) => execa("prlimit", [`--pid=${daemon.pid}`, `--fsize=${size}:`]);
  expect([await send(1), await send(2)]).toEqual([200, 200]);
  await held.asked;

  await limitFiles(4096);
  expect(await send(3)).toBe(503);
  held.give("Done.");
  await eventually(() =>
    expect(project.ops.accepted).toContainEqual(
      expect.objectContaining({ title: expect.stringContaining("cannot write") }),
    ),
  );
  await eventually(async () => expect(await health()).toBe(503));

  await limitFiles("unlimited");
  expect(await send(3)).toBe(200);
  const runs = await project.runsBecome(Array(3).fill({ status: "succeeded" }));
  expect(runs.map(({ id }) => project.read(`${id}.md`))).toEqual(Array(3).fill("Done.\n"));
  await eventually(async () => expect(await health()).toBe(200));
});
