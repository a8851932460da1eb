import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { openStore } from "../../src/store/open.ts";
import { eventually } from "../support/cli.ts";
import { costing } from "../support/model.ts";
import { scenario } from "../support/scenario.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

const CAP = 0.25;

test("200 events at concurrency 8 never commit more than a $5 day, across a SIGKILL", {
  timeout: 180_000,
}, async () => {
  const job = { ...webhookJob(), limits: { usd: CAP }, budget: { day: 5 } };
  const project = await scenario({
    replies: [{ text: "Done.", usage: costing(0.15) }],
    settings: { concurrency: 8, budget: { day: 5 } },
    jobs: Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`j${index}`, job])),
  });
  // The database itself notes the total after every change, so that no moment goes unseen.
  const db = await openStore(loadProject(project.folder, {}));
  onTestFinished(() => db.destroy());
  await sql`create table totals (committed, running)`.execute(db);
  const note = `insert into totals select (select total(cost) from spend) + total(reserved), count(*) from runs where status = 'running'`;
  for (const [name, change] of [
    ["a", "update of reserved on runs"],
    ["b", "insert on spend"],
    ["c", "update on spend"],
  ]) {
    await sql.raw(`create trigger ${name} after ${change} begin ${note}; end`).execute(db);
  }

  const daemon = await project.start();
  const answers = await Promise.all(
    Array.from({ length: 200 }, (_, n) => post(`${daemon.url}/hooks/j${n % 10}`, fromGitHub({ n }))),
  );
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
  await eventually(() => expect(project.model.requests.length).toBeGreaterThan(9));
  await daemon.kill();
  await project.start();
  await eventually(async () => {
    const runs = await project.runs();
    expect(
      runs.filter(
        ({ status, hold }) => status !== "succeeded" && hold !== "project_budget" && hold !== "budget",
      ),
    ).toEqual([]);
  }, 150_000);

  const { rows } = await sql`select max(committed) as committed, max(running) as running from totals`.execute(
    db,
  );
  expect(rows[0].running).toBe(8);
  expect(rows[0].committed).toBeLessThanOrEqual(5_000_000);
  const { usd } = (await project.json("status")).spend.day;
  expect(usd).toBeGreaterThan(5 - CAP);
  expect(usd + 1e-9).toBeGreaterThanOrEqual(project.model.requests.length * 0.15);
  await eventually(() =>
    expect(project.ops.accepted.filter(({ kind }) => kind === "failure")).toHaveLength(1),
  );
});
