import { expect, test, vi } from "vitest";
import { eventually } from "../../support/cli.ts";
import { never } from "../../support/model.ts";
import { query } from "../../support/postgres.ts";
import { heldReply } from "../../support/scenario.ts";
import { webhookJob } from "../../support/webhooks.ts";
import { cluster, usePostgres } from "./support.ts";

vi.setConfig({ testTimeout: 120_000 });
const server = usePostgres();

test("nodes share a backlog, each within its own concurrency; a duplicate and a slot count once", async () => {
  const held = heldReply();
  const tick = { on: { cron: "* * * * * *" }, prepare: [{ run: ["false"], skip: [1] }] };
  const project = await cluster(server, {
    replies: [held.reply],
    jobs: { job: { ...webhookJob(), for_each: "items.yaml" } },
    files: { "items.yaml": [..."abcd"].map((name) => ({ name })) },
  });
  const nodes = await project.start({ settings: { concurrency: 1 } }, { settings: { concurrency: 2 } });
  const answers = await Promise.all(nodes.map((node) => node.send("job")));
  expect(answers.map(({ reason }) => reason).sort()).toEqual(["accepted", "duplicate"]);
  await project.asked(3);
  const listed = (await nodes[0].json("status")).nodes.map(({ name, running }) => [name, running]);
  expect(Object.fromEntries(listed)).toEqual({ [nodes[0].name()]: 1, [nodes[1].name()]: 2 });
  held.give("Done.");
  await project.runsBecome(Array(4).fill({ status: "succeeded", attempt: 1 }));

  for (const node of nodes) node.edit("tick", tick);
  await Promise.all(nodes.map((node) => node.reload()));
  const slots = () => query(project.url, "select summary from runs where job = 'tick'");
  await eventually(async () => expect((await slots()).length).toBeGreaterThan(4));
  const twice =
    "select 1 from runs where job = 'tick' and summary like 'slot%' group by created_at / 1000 having count(*) > 1";
  expect(await query(project.url, twice)).toEqual([]);

  const abroad = project.machine({ jobs: { tick }, env: { TZ: "Asia/Tokyo" } });
  await expect(abroad.start()).rejects.toThrow("is in Asia/Tokyo");
});

test("a run never meets another node's version of its job, and follows an edit once no node has the old one", async () => {
  const [strict, lax, edited] = [{ tools: [] }, { tools: "Edit(out/**)" }, { tools: "Read" }].map(
    (rights) => ({
      ...webhookJob(),
      ...rights,
    }),
  );
  const project = await cluster(server, { settings: { lease: "5s" }, jobs: { job: strict } });
  const [careful, careless] = await project.start({}, { jobs: { job: lax } });
  for (const n of [1, 2]) await careful.send("job", { n });
  await careless.send("job", { n: 3 });
  const done = [careful, careful, careless].map((node) => ({ status: "succeeded", ran_on: node.name() }));
  await project.runsBecome(done);
  expect((await careful.cli("status")).stdout).toMatch(`differ from the files here: job`);
  await eventually(() => expect(project.alerts()).toEqual(["failure: The nodes' projects differ"]));

  await careful.cli("pause");
  await careful.send("job", { n: 4 });
  await careful.stop();
  await careful.cli("resume");
  await project.runsBecome([
    ...done,
    { status: "held", message: expect.stringContaining("No running node") },
  ]);

  for (const node of [careful, careless]) node.edit("job", edited);
  await Promise.all([careful.start(), careless.reload()]);
  await project.runsBecome([...done, { status: "succeeded" }]);
});

test("a problem that only one node has is told once, and ends when it ends there", async () => {
  const job = { ...webhookJob(), limits: { usd: 1 } };
  const project = await cluster(server, {
    settings: { lease: "1h" },
    jobs: { job, other: {}, healthy: job },
  });
  const [poor, rich] = await project.start(
    { jobs: { job: { ...job, budget: { day: 1 } }, other: { misspelt: true } } },
    {},
  );
  await query(
    project.url,
    "insert into spend values (to_char(now() at time zone 'utc', 'YYYY-MM-DD'), 'job', '', 1)",
  );
  await poor.send("job");
  await project.runsBecome([{ status: "held", hold: "budget" }]);
  await eventually(() => expect(project.alerts()).toHaveLength(2));
  // Alerts damp a subject that flaps, so look at the signals themselves.
  await query(
    project.url,
    "create table heard (signal text); create rule hear as on insert to signals do also insert into heard values (new.signal)",
  );
  await rich.reload();
  await rich.send("healthy");
  await project.runsBecome([{ status: "held" }, { status: "succeeded" }]);
  expect(project.alerts().sort()).toEqual([
    "failure: Runs of job are held (budget)",
    "failure: other is not running: its file has an error",
  ]);
  expect(await query(project.url, "select * from heard where signal ~ '(held|config):'")).toEqual([]);

  poor.edit("other", {});
  await poor.reload();
  await eventually(() => expect(project.alerts().at(-1)).toMatch(/^recovery/));
});

test("a watch run, and the delivery of a run that wrote to its workdir, stay on the machine with the files", async () => {
  const watch = {
    on: { watch: { paths: "inbox/*.md", debounce: "100ms" } },
    deliver: { file: "summary.md" },
  };
  const writer = { workdir: "site", tools: "Edit(out/**)", approve: true, deliver: { file: "approved.md" } };
  const project = await cluster(server, {
    jobs: { watch, writer },
    files: { "inbox/.keep": "", "site/.keep": "" },
  });
  const [away, home] = await project.start({}, {});
  const { id } = await away.json("run", "writer");
  await home.cli("pause");
  away.write({ "inbox/a.md": "a" });
  await project.runsBecome([{ status: "awaiting_approval" }, { status: "held", node: away.name() }]);
  await away.stop();
  await home.cli("resume");
  await home.cli("approve", id);

  home.write({ "inbox/b.md": "b" });
  await project.runsBecome([
    { status: "queued" },
    { attempt: 0 },
    { status: "succeeded", ran_on: home.name() },
  ]);
  await away.start();
  await project.runsBecome([away, away, home].map((node) => ({ status: "succeeded", ran_on: node.name() })));
  expect([away.read("approved.md"), home.read("approved.md")]).toEqual(["All is well.\n", undefined]);
});

test("run, approve, cancel and retry work from a machine with no daemon, whether or not another has one", async () => {
  const project = await cluster(server, {
    replies: [() => (project.model.requests.length === 2 ? never() : "Done.")],
    jobs: { job: { ...webhookJob(), approve: true, deliver: { file: "out.md" } } },
  });
  const shell = project.machine();
  const first = await shell.json("run", "job");
  expect(await shell.json("approve", first.id)).toMatchObject([{ status: "succeeded", node: shell.name() }]);

  const [node] = await project.start({});
  const { run } = await node.send("job");
  await project.asked(2);
  expect((await shell.cli("run", "job")).stderr).toContain(`already running, as ${run}`);
  expect(await shell.json("cancel", run)).toMatchObject([{ status: "cancelled" }]);
  await shell.cli("retry", run);
  await project.runsBecome([{}, { status: "awaiting_approval" }]);
  await shell.cli("approve", run);
  await project.runsBecome([{}, { status: "succeeded", ran_on: node.name() }]);
});
