import fc from "fast-check";
import { expect } from "vitest";
import { loadProjectBase } from "../../src/config/project-base.ts";
import { openStore } from "../../src/store/open.ts";
import { runleash, startDaemon } from "./cli.ts";
import { projectFolder } from "./project.ts";
import { fromGitHub, post, webhookJob } from "./webhooks.ts";

const SENDERS = 32;

/** Sends each delivery until it gets a 200, while the daemon is killed at seeded points, and expects one run each. */
export async function expectOneRunEachDespiteKills({ deliveries, kills }) {
  const folder = projectFolder({ jobs: { hook: webhookJob({ backlog: deliveries }) } });
  expect((await runleash(folder, ["pause", "hook"])).exitCode).toBe(0);
  const moment = fc.noBias(fc.integer({ min: 1, max: deliveries - SENDERS }));
  const [moments] = fc.sample(fc.uniqueArray(moment, { minLength: kills, maxLength: kills }), {
    seed: 20270101,
    numRuns: 1,
  });
  moments.sort((a, b) => a - b);

  const unsent = Array.from({ length: deliveries }, (_, n) => JSON.stringify({ n }));
  const answered = new Map();
  let resent = 0;

  /** Each sender ends with its first failure. */
  async function sendUntilKilled(daemon, killAt) {
    for (let body = unsent.shift(); body; body = unsent.shift()) {
      const answer = await post(`${daemon.url}/hooks/hook`, fromGitHub(body)).catch(() => undefined);
      if (!answer) {
        resent++;
        return unsent.unshift(body);
      }
      expect(answer.status).toBe(200);
      answered.set(body, answer.run);
      if (answered.size >= killAt) daemon.signal("SIGKILL");
    }
  }

  for (const killAt of [...moments, deliveries]) {
    const daemon = await startDaemon(folder);
    await Promise.all(Array.from({ length: SENDERS }, () => sendUntilKilled(daemon, killAt)));
    expect((await daemon.kill()).signal).toBe("SIGKILL");
  }

  const db = await openStore(loadProjectBase(folder, {}));
  const runs = await db
    .selectFrom("runs")
    .leftJoin("files", "files.owner", "runs.event")
    .select(["runs.id", "files.content"])
    .execute()
    .finally(() => db.destroy());
  expect(resent).toBeGreaterThanOrEqual(kills);
  expect([answered.size, runs.length]).toEqual([deliveries, deliveries]);
  expect(new Map(runs.map(({ id, content }) => [String(content), id]))).toEqual(answered);
}
