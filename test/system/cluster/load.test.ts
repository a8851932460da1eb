import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { eventually } from "../../support/cli.ts";
import { costing } from "../../support/model.ts";
import { query } from "../../support/postgres.ts";
import { scratchFolder } from "../../support/project.ts";
import { webhookJob } from "../../support/webhooks.ts";
import { cluster, usePostgres } from "./support.ts";

const server = usePostgres();
const [EVENTS, BUDGET, CAP, COST] = [1000, 6, 0.25, 0.15];

/** The database notes the total at every commit that changes it, so that no moment goes unseen. */
const WATCH_TOTALS = `
  create table totals (committed numeric);
  create function note() returns trigger language plpgsql as $$ begin
    insert into totals select (select coalesce(sum(cost), 0) from spend) + coalesce(sum(reserved), 0)
      from runs where status = 'running';
    return null;
  end $$;
  create constraint trigger a after update of reserved on runs initially deferred for each row execute function note();
  create constraint trigger b after insert or update on spend initially deferred for each row execute function note()`;

test("1,000 events, a killed node and a crashed database: none lost, no step repeated, no budget passed", {
  timeout: 280_000,
}, async () => {
  const sent = join(scratchFolder({ sent: "" }), "sent");
  const step = (name) => ["sh", "-c", `echo "$0 ${name}" >> ${sent}`, "{{run}}"];
  const shared = { ...webhookJob(), budget: { day: BUDGET } };
  const paid = {
    ...shared,
    limits: { usd: CAP },
    deliver: [{ run: step("first") }, { run: step("second") }],
  };
  // The real CLI takes a second of CPU, so nine events in ten end at their `prepare` step.
  const free = { ...shared, limits: { usd: 0.001 }, prepare: [{ run: ["false"], skip: [1] }] };
  const named = (prefix, count, job) => Array.from({ length: count }, (_, n) => [`${prefix}${n}`, job]);
  const project = await cluster(server, {
    replies: [{ text: "Done.", usage: costing(COST) }],
    settings: { concurrency: 3, budget: { day: BUDGET } },
    jobs: Object.fromEntries([...named("paid", 4, paid), ...named("free", 6, free)]),
  });
  const nodes = await project.start({}, {}, {});
  await query(project.url, WATCH_TOTALS);

  const acknowledged = new Map();
  const refusals = new Set();
  async function sendUntilAcknowledged(n) {
    const job = n % 10 === 0 ? `paid${(n / 10) % 4}` : `free${n % 6}`;
    for (let tries = 0; !acknowledged.has(n); tries++) {
      const { status, run } = await nodes[(n + tries) % 3].send(job, { n }).catch(() => ({ status: "down" }));
      if (status === 200) acknowledged.set(n, run);
      else await sleep(100, refusals.add(status));
    }
  }
  const send = (from, to) =>
    Promise.all(
      Array.from({ length: 10 }, async (_, sender) => {
        for (let n = from + sender; n < to; n += 10) await sendUntilAcknowledged(n);
      }),
    );
  const steps = () => readFileSync(sent, "utf8").split("\n").filter(Boolean);

  await send(0, 400);
  const victim = await eventually(async () => {
    const [run] = await query(
      project.url,
      "select ran_on from runs where status = 'running' and job like 'paid%'",
    );
    expect(steps().length).toBeGreaterThan(3);
    return nodes.find((node) => node.name() === run.ran_on);
  }, 100_000);
  await Promise.all([send(400, 700), victim.kill()]);
  const restart = server.stop("immediate").then(() => sleep(1000).then(server.start));
  await Promise.all([send(700, EVENTS), restart]);
  const open = `select job, status, hold, count(*) from runs
    where finished_at is null and (hold is null or hold not like '%budget') group by 1, 2, 3`;
  await eventually(
    () => sleep(500).then(async () => expect(await query(project.url, open)).toEqual([])),
    150_000,
  );

  const runs = await project.runs();
  expect([...refusals].sort()).toEqual([503, "down"]);
  expect(runs.map(({ id }) => id).sort()).toEqual([...acknowledged.values()].sort());
  expect(runs).toHaveLength(EVENTS);
  expect(runs.filter(({ job }) => job.startsWith("free")).map(({ status }) => status)).toEqual(
    Array(900).fill("skipped"),
  );
  expect(new Set(runs.flatMap(({ ran_on }) => ran_on || [])).size).toBe(3);
  // Only a step that the kill cut short may be in doubt.
  for (const run of runs.filter(({ status }) => status === "failed"))
    expect(run).toMatchObject({ ran_on: victim.name(), message: expect.stringContaining("outcome unknown") });
  expect(runs.some(({ attempt, ran_on }) => attempt > 1 && ran_on !== victim.name())).toBe(true);

  const succeeded = runs.filter(({ status }) => status === "succeeded");
  expect(succeeded.length).toBeGreaterThan(25);
  expect(new Set(steps()).size).toBe(steps().length);
  expect(steps()).toEqual(
    expect.arrayContaining(succeeded.flatMap(({ id }) => [`${id} first`, `${id} second`])),
  );

  const [{ most }] = await query(project.url, "select max(committed)::float / 1e6 as most from totals");
  const [{ booked }] = await query(project.url, "select sum(cost)::float / 1e6 as booked from spend");
  expect(most).toBeLessThanOrEqual(BUDGET);
  expect(booked).toBeGreaterThan(BUDGET - CAP);
  expect(booked + 1e-9).toBeGreaterThanOrEqual(project.model.requests.length * COST);
});
