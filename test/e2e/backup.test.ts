import { statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { costing } from "../support/model.ts";
import { scenario } from "../support/scenario.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

test("a backup taken under a running daemon restores history, spend, pauses, waiting events and duplicate marks", async () => {
  const project = await scenario({
    replies: [{ text: "Done.", usage: costing(0.5) }],
    jobs: { hook: webhookJob() },
  });
  const send = (daemon, n) => post(`${daemon.url}/hooks/hook`, fromGitHub({ n }));
  const daemon = await project.start();
  await send(daemon, 1);
  await project.runsBecome([{ status: "succeeded" }]);
  await project.cli("pause");
  await send(daemon, 2);
  await project.cli("backup", "backup.db");
  expect(statSync(join(project.folder, "backup.db")).mode & 0o777).toBe(0o600);
  expect((await project.cli("backup", "backup.db")).stderr).toContain("already exists");
  await daemon.kill();

  await execa({ cwd: project.folder, shell: true })(
    "mkdir -m 700 old-state && mv .runleash/runleash.db* old-state && install -m 600 backup.db .runleash/runleash.db",
  );
  await send(await project.start(), 1);
  expect(await project.json("status")).toMatchObject({ paused: true, spend: { day: { usd: 0.5 } } });
  await project.cli("resume");
  await project.runsBecome(Array(2).fill({ status: "succeeded", result: "Done." }));
});
