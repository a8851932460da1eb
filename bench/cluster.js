import { setTimeout as sleep } from "node:timers/promises";
import { onCleanUp } from "./support/cleanup.js";
import { startDaemon } from "./support/daemon.js";
import { startModel } from "./support/model.js";
import { makeProject } from "./support/project.js";
import { alone, atLeast, beside } from "./support/rows.js";
import { importSource } from "./support/source.js";
import { timed } from "./support/timing.js";
import { post, WEBHOOK } from "./support/webhooks.js";

const { createDatabase, query, startPostgres } = await importSource("../test/support/postgres.ts");

/** Long enough that the cores, which all three nodes share here, are not the limit. */
const THINKING = 15_000;
const LONGEST_WAIT = 600_000;

export async function measure() {
  const server = await startPostgres({ fsync: true });
  onCleanUp(server.remove);
  const model = await startModel(() => sleep(THINKING, "Done."));
  const slow = { runs: 18, concurrency: 2, job: {}, env: model.env };
  // These end before the agent, whose time would hide the queue's.
  const instant = { runs: 500, concurrency: 4, job: { prepare: { run: ["true"], skip: [0] } } };
  const speedUp = [await runsPerMinute(server, 3, slow), await runsPerMinute(server, 1, slow)];
  return [
    beside(`Runs a minute with a ${THINKING / 1000}s model, 3 nodes against 1`, speedUp, atLeast(2.5)),
    alone("Runs a minute that need no model, 3 nodes", await runsPerMinute(server, 3, instant), atLeast(600)),
  ];
}

/** From `resume` to the end of the last run of a backlog. */
async function runsPerMinute(server, nodes, { runs, concurrency, job, env }) {
  const url = await createDatabase(server.url);
  const projects = Array.from({ length: nodes }, () =>
    makeProject({
      settings: { database: { env: "DATABASE_URL" }, concurrency, budget: { day: 100 } },
      jobs: { job: { ...job, on: { webhook: WEBHOOK }, for_each: "items.yaml" } },
      files: { "items.yaml": Array.from({ length: runs }, (_, n) => `item-${n}`) },
      env: { ...env, DATABASE_URL: url },
    }),
  );
  await projects[0].runleash("pause");
  const daemons = await Promise.all(projects.map(startDaemon));
  await post(daemons[0], "job");
  await projects[0].runleash("resume");
  const ms = await timed(() => allSucceed(url));
  await Promise.all(daemons.map(({ stop }) => stop()));
  return runs / (ms / 60_000);
}

async function allSucceed(url) {
  const deadline = performance.now() + LONGEST_WAIT;
  const unfinished = "select status, message from runs where status not in ('succeeded', 'skipped')";
  for (;;) {
    const [run] = await query(url, `${unfinished} order by finished_at limit 1`);
    if (!run) return;
    if (run.status === "failed" || performance.now() > deadline)
      throw new Error(`${run.status}: ${run.message}`);
    await sleep(250);
  }
}
