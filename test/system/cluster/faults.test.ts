import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { eventually } from "../../support/cli.ts";
import { costing, never } from "../../support/model.ts";
import { query } from "../../support/postgres.ts";
import { childrenOf, isAlive } from "../../support/processes.ts";
import { heldReply, script } from "../../support/scenario.ts";
import { webhookJob } from "../../support/webhooks.ts";
import { cable, cluster, usePostgres } from "./support.ts";

vi.setConfig({ testTimeout: 120_000 });
const server = usePostgres();

const sender = {
  job: { ...webhookJob(), deliver: [{ run: ["./send.sh"] }] },
  files: { "send.sh": script("echo begun >> sent; until [ -e go ]; do sleep 0.1; done; echo ended >> sent") },
};

test("a short outage interrupts nothing: what ended meanwhile is recorded afterwards, and webhooks get 503", async () => {
  const slow = heldReply();
  const project = await cluster(server, {
    replies: [() => (project.model.requests.length === 1 ? "Done." : slow.reply())],
    settings: { lease: "30s" },
    jobs: { sender: sender.job, thinker: webhookJob() },
    files: sender.files,
  });
  const [node] = await project.start({});
  await node.send("sender");
  await eventually(() => expect(node.read("sent")).toBe("begun\n"));
  await node.send("thinker");
  await slow.asked;

  await server.stop();
  node.write({ go: "" });
  slow.give({ text: "Done.", usage: costing(0.1) });
  await eventually(() => expect(childrenOf(node.pid)).toEqual([]));
  expect((await node.send("thinker", { n: 2 })).status).toBe(503);
  expect((await node.cli("status")).stderr).toContain("PostgreSQL cannot be reached");
  await server.start();

  await eventually(async () => expect((await node.send("thinker", { n: 2 })).status).toBe(200));
  await project.runsBecome([
    { status: "succeeded", attempt: 1 },
    { status: "succeeded", attempt: 1, cost: "100000" },
    { status: "succeeded" },
  ]);
  expect(node.read("sent")).toBe("begun\nended\n");
});

test("after an outage longer than any lease, no node buries another, and a finished step is not in doubt", async () => {
  const project = await cluster(server, {
    settings: { lease: "5s" },
    jobs: { sender: sender.job },
    files: sender.files,
  });
  const line = await cable(project.url);
  const [late] = await project.start({ env: { DATABASE_URL: line.url } });
  await late.send("sender");
  await eventually(() => expect(late.read("sent")).toBe("begun\n"));
  const [early] = await project.start({});

  await server.stop();
  late.write({ go: "" });
  await Promise.all([early, late].map((node) => node.logged(/has not reached the database for 5s/)));
  line.isCut = true;
  await sleep(6000);
  await server.start();
  await early.logged(/can be reached again/);
  // Long enough for its queue to look for the dead.
  await sleep(1500);
  line.mend();

  await project.runsBecome([{ status: "succeeded", attempt: 1 }]);
  expect(late.read("sent")).toBe("begun\nended\n");
  expect(project.alerts().join()).not.toContain("silent");
});

test("a node that is cut off stops its agent before another takes the run over, and resumes by itself", async () => {
  let agents = [];
  const project = await cluster(server, {
    replies: [() => (agents.length === 0 ? never() : `Alive: ${agents.filter(isAlive).length}`)],
    settings: { lease: "5s" },
    jobs: { job: { ...webhookJob(), limits: { usd: 2 } } },
  });
  const line = await cable(project.url);
  const [island] = await project.start({ env: { DATABASE_URL: line.url } });
  await island.send("job");
  await project.asked(1);
  const [mainland] = await project.start({});
  agents = childrenOf(island.pid);
  expect(agents).toHaveLength(1);

  line.isCut = true;
  expect((await island.send("job", { n: 2 })).status).toBe(503);
  await project.runsBecome([{ status: "succeeded", attempt: 2, ran_on: mainland.name(), cost: "2000000" }]);
  expect(await mainland.json("runs")).toMatchObject([{ result: "Alive: 0", node: mainland.name() }]);
  await eventually(() => expect(project.alerts()).toContain(`failure: ${island.name()} has gone silent`));

  line.mend();
  await mainland.stop();
  await eventually(async () => expect((await island.send("job", { n: 2 })).status).toBe(200));
  await project.runsBecome([
    { attempt: 2, cost: "2000000" },
    { status: "succeeded", ran_on: island.name() },
  ]);
});

test("a killed node's reader is retried elsewhere, its writer waits for a person, and its restart reaps both", async () => {
  let leftovers = [];
  const project = await cluster(server, {
    replies: [() => (leftovers.length === 0 ? never() : "Done.")],
    settings: { lease: "5s" },
    jobs: { reader: webhookJob(), writer: { ...webhookJob(), tools: "Edit(out/**)" } },
  });
  const [victim] = await project.start({});
  await victim.send("reader");
  await victim.send("writer");
  await project.asked(2);
  const [heir] = await project.start({});
  leftovers = childrenOf(victim.pid);
  await victim.kill();

  await project.runsBecome([
    { status: "succeeded", attempt: 2, ran_on: heir.name() },
    { status: "failed", reason: "crash", cost: "1000000" },
  ]);
  expect((await heir.cli("status")).stdout).toMatch(new RegExp(`${victim.name()} +silent since`));
  const survivors = leftovers.filter(isAlive);
  await victim.start();
  expect([survivors.length, leftovers.filter(isAlive).length]).toEqual([2, 0]);

  expect((await heir.cli("cluster", "forget", victim.name())).stderr).toContain("is running");
  await victim.kill();
  await eventually(async () => expect((await heir.cli("cluster", "forget", victim.name())).exitCode).toBe(0));
  expect((await heir.json("status")).nodes).toMatchObject([{ name: heir.name(), state: "running" }]);
});

test("a commit whose answer is lost starts a run once, and books its cost once", async () => {
  const project = await cluster(server, {
    replies: [
      () => {
        line.loseCommitAfter = /insert into "spend"/;
        return { text: "Done.", usage: costing(0.1) };
      },
    ],
    jobs: { job: webhookJob() },
  });
  const line = await cable(project.url);
  const [node] = await project.start({ env: { DATABASE_URL: line.url } });
  line.loseCommitAfter = /update "runs" set "locked_folder"/;
  await node.send("job");
  await project.runsBecome([{ status: "succeeded", attempt: 1, cost: "100000" }]);
  expect(line.lostCommits).toBe(2);
  expect(await query(project.url, "select cost from spend")).toEqual([{ cost: "100000" }]);
});

test("a copy of a node's state folder is refused, and a node stops even while the database is down", async () => {
  const project = await cluster(server, { replies: [never], jobs: { job: webhookJob() } });
  const [original] = await project.start({});
  await original.send("job");
  await project.asked(1);
  const copy = project.machine();
  cpSync(join(original.folder, ".runleash"), join(copy.folder, ".runleash"), { recursive: true });
  await expect(copy.start()).rejects.toThrow("this state folder is a copy");
  expect(childrenOf(original.pid).filter(isAlive)).toHaveLength(1);

  await server.stop();
  const { exitCode } = await original.stop().finally(server.start);
  expect(exitCode).toBe(0);
});
