import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/cli.ts";
import { never } from "../support/model.ts";
import { childrenOf, isAlive } from "../support/processes.ts";
import { heldReply, scenario } from "../support/scenario.ts";
import { fromGitHub, post, webhookJob } from "../support/webhooks.ts";

const send = (daemon, job, payload = {}) => post(`${daemon.url}/hooks/${job}`, fromGitHub(payload));
const asked = (project, count) => eventually(() => expect(project.model.requests).toHaveLength(count));

test("after a SIGKILL, leftovers go first; a reader is retried, a writer waits for a person, and both caps are booked", async () => {
  let leftovers = [];
  const limits = { usd: 2 };
  const project = await scenario({
    replies: [() => (leftovers.length === 0 ? never() : `Alive: ${leftovers.filter(isAlive).length}`)],
    jobs: { reader: { ...webhookJob(), limits }, writer: { ...webhookJob(), limits, tools: "Edit(out/**)" } },
  });
  const daemon = await project.start();
  await send(daemon, "reader");
  await send(daemon, "writer");
  await send(daemon, "reader", { n: 2 });
  await asked(project, 2);
  leftovers = childrenOf(daemon.pid);
  await daemon.kill();
  expect(leftovers.filter(isAlive)).toHaveLength(2);

  await project.start();
  await project.runsBecome([
    { job: "reader", status: "succeeded", attempts: 2, usd: 2, result: "Alive: 0" },
    { job: "writer", status: "failed", reason: "crash", usd: 2 },
    { job: "reader", status: "succeeded", attempts: 1 },
  ]);
  await project.alertsBecome([{ job: "writer", reason: "crash" }]);
});

test("a starting daemon leaves a live command's run alone, and a second daemon is refused", async () => {
  const held = heldReply();
  const project = await scenario({ replies: [held.reply], jobs: { a: {} } });
  const running = project.json("run", "a");
  await held.asked;
  await project.start();
  const second = await project.cli("start");
  expect([second.exitCode, second.stderr]).toEqual([1, expect.stringContaining("Another runleash daemon")]);
  expect((await project.cli("run", "a")).stderr).toContain("a is already running");
  held.give("Done.");
  expect(await running).toMatchObject({ status: "succeeded", attempts: 1 });
});

describe("a stop", () => {
  async function midRun(job = {}) {
    const held = heldReply();
    const project = await scenario({ replies: [held.reply], jobs: { hook: { ...webhookJob(), ...job } } });
    const daemon = await project.start();
    await send(daemon, "hook");
    await held.asked;
    return { project, daemon, held };
  }

  test("lets a running run finish, and starts no other", async () => {
    const { project, daemon, held } = await midRun();
    await send(daemon, "hook", { n: 2 });
    daemon.signal("SIGTERM");
    await daemon.logged(/waiting up to/);
    held.give("Done.");
    expect((await daemon.exited).exitCode).toBe(0);
    expect(await project.runs()).toMatchObject([{ status: "succeeded" }, { status: "queued" }]);
  });

  test("that cannot wait records the run as interrupted", async () => {
    const { project, daemon } = await midRun({ tools: "Edit(out/**)" });
    const agents = childrenOf(daemon.pid);
    expect((await daemon.stop()).exitCode).toBe(0);
    expect(await project.runs()).toMatchObject([
      { status: "failed", reason: "crash", message: expect.stringContaining("the daemon was stopped") },
    ]);
    expect(agents.filter(isAlive)).toEqual([]);
  });

  test("of one run, by `cancel`, returns once it has ended", async () => {
    const { project, daemon } = await midRun();
    const agents = childrenOf(daemon.pid);
    expect(await project.json("cancel", "--job", "hook")).toMatchObject([{ status: "cancelled" }]);
    expect(agents.filter(isAlive)).toEqual([]);
  });
});

test("a pause outlasts a restart", async () => {
  const project = await scenario({ jobs: { hook: webhookJob(), other: webhookJob() } });
  await project.cli("pause", "hook");
  const first = await project.start();
  for (let n = 0; n < 5; n++) await send(first, "hook", { n });
  await first.kill();
  await send(await project.start(), "other");
  await project.runsBecome([...Array(5).fill({ status: "held", hold: "paused" }), { status: "succeeded" }]);
  expect((await project.cli("status")).stdout).toMatch(/hook +webhook +paused, 5 held/);
  await project.cli("resume", "hook");
  await project.runsBecome(Array(6).fill({ status: "succeeded" }));
});

test("a dead key holds all jobs across a restart, with one alert, and `resume` brings them back", async () => {
  let reply = { status: 401 };
  const project = await scenario({ replies: [() => reply], jobs: { a: webhookJob(), b: webhookJob() } });
  const first = await project.start();
  await send(first, "a");
  await project.alertsBecome([{ kind: "failure", reason: "auth" }]);
  await first.stop();
  const before = project.model.requests.length;
  await send(await project.start(), "b");
  await project.runsBecome(Array(2).fill({ status: "held", hold: "account", usd: 0 }));
  expect(project.model.requests).toHaveLength(before);
  reply = "Back.";
  await project.cli("resume");
  await project.runsBecome(Array(2).fill({ status: "succeeded" }));
  await project.alertsBecome([{ kind: "failure" }, { kind: "recovery" }]);
});

describe("configuration", () => {
  const jobFile = (job) => ({ prompt: "prompts/task.md", ...webhookJob(), ...job });

  test("one invalid job of ten, or one missing secret, stops no other", async () => {
    const jobs = Object.fromEntries(Array.from({ length: 8 }, (_, index) => [`j${index}`, webhookJob()]));
    const project = await scenario({
      jobs: { ...jobs, bad: { limit: 1 }, unset: webhookJob({ secret: { env: "UNSET" } }) },
    });
    const daemon = await project.start();
    expect(daemon.log()).toContain("ready: 9 jobs, 1 with errors");
    await send(daemon, "j7");
    await project.runsBecome([{ status: "succeeded" }]);
    await eventually(() =>
      expect(project.ops.accepted.filter(({ text }) => text.includes("jobs/bad.yaml"))).toHaveLength(1),
    );
  });

  test("a reload adds, changes and removes jobs without dropping a run or an event", async () => {
    const held = heldReply();
    const project = await scenario({
      replies: [held.reply],
      jobs: { gone: { ...webhookJob(), deliver: { file: "gone.md" } }, changed: webhookJob() },
    });
    const daemon = await project.start();
    for (const [job, n] of [
      ["gone", 1],
      ["gone", 2],
      ["changed", 1],
      ["changed", 2],
    ])
      await send(daemon, job, { n });
    await asked(project, 2);
    rmSync(join(project.folder, "jobs/gone.yaml"));
    project.write({
      "jobs/changed.yaml": jobFile({ deliver: { file: "changed.md" } }),
      "jobs/added.yaml": jobFile(),
    });
    await daemon.reload();
    expect([(await send(daemon, "added")).status, (await send(daemon, "gone")).status]).toEqual([200, 404]);
    held.give("Done.");
    await project.runsBecome([
      { status: "succeeded" },
      { status: "held", hold: "config" },
      ...Array(3).fill({ status: "succeeded" }),
    ]);
    expect([project.read("gone.md"), project.read("changed.md")]).toEqual(["Done.\n", "Done.\n"]);
  });

  test.each([
    ["jobs/hook.yaml", ""],
    ["jobs/hook.yaml", "on: [unclosed"],
    ["runleash.yaml", ""],
    ["runleash.yaml", "budget: {"],
  ])("a reload that finds %s as %j keeps the old, and sends one alert", async (file, content) => {
    const project = await scenario({
      jobs: { hook: { ...webhookJob(), prepare: { run: ["true"], skip: 0 } } },
    });
    const daemon = await project.start();
    project.write({ [file]: content });
    await daemon.reload();
    await daemon.reload();
    await send(daemon, "hook");
    await daemon.logged(/hook \w+ skipped/);
    await daemon.stop();
    expect(project.ops.accepted).toMatchObject([{ kind: "failure", text: expect.stringContaining(file) }]);
  });

  test("a reload cannot leave a trusted job behind a webhook", async () => {
    const project = await scenario({
      jobs: { first: {}, second: { on: { after: "first" }, trusted: true } },
    });
    const daemon = await project.start();
    project.write({ "jobs/first.yaml": jobFile() });
    await daemon.reload();
    await project.alertsBecome([{ title: "second is not running: its file has an error" }]);
  });

  test("with no jobs left, all stop", async () => {
    const project = await scenario({ jobs: { hook: webhookJob() } });
    const daemon = await project.start();
    rmSync(join(project.folder, "jobs/hook.yaml"));
    await daemon.reload();
    expect((await send(daemon, "hook")).status).toBe(404);
    expect(await (await fetch(`${daemon.url}/healthz`)).text()).toBe("ok\n");
  });
});
