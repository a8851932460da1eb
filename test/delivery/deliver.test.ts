import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approveRuns, retryRuns } from "../../src/operations/control.ts";
import { executeRun } from "../../src/run/execute.ts";
import { replaceFiles } from "../../src/store/files.ts";
import { updateRun } from "../../src/store/runs.ts";
import { testQueue } from "../support/queue.ts";

/** A run that has its result, and `finish` to take it through the stages that are left. */
async function answered(job, files = {}) {
  const queue = await testQueue({ jobs: { a: job }, files });
  const { db, project } = queue.runtime;
  await queue.add("a");
  const run = await updateRun(db, (await queue.admit())[0], { stage: "render" });
  const store = (kind, text) =>
    replaceFiles(db, run.id, kind, [{ name: "a.md", content: Buffer.from(text) }]);
  await store("result", "The result.");
  return {
    store,
    path: (name) => join(project.root, name),
    finish: () => executeRun(queue.runtime, run, new AbortController().signal, {}),
  };
}

test.each([
  ["runs out of time", { run: ["sleep", "60"], timeout: "50ms" }, true],
  ["is killed", ["sh", "-c", "kill -9 $$"], true],
  ["says that it failed", ["false"], false],
  ["cannot start", ["./missing.sh"], false],
])("whether a command that %s may have delivered", async (_, deliver, isUnknown) => {
  const { reason, message } = await (await answered({ deliver })).finish();
  expect([reason, message.includes("outcome unknown")]).toEqual(["delivery", isUnknown]);
});

test("a replaced file keeps its permissions, whatever the umask", async () => {
  const { path, finish } = await answered({ deliver: { file: "out.md" } }, { "out.md": "Old." });
  chmodSync(path("out.md"), 0o666);
  await finish();
  expect(statSync(path("out.md")).mode & 0o777).toBe(0o666);
});

test("a rendering from before the job lost its render step is not delivered", async () => {
  const { path, store, finish } = await answered({ deliver: { file: "out.md" } });
  await store("rendered", "The rejected rendering.");
  await finish();
  expect(readFileSync(path("out.md"), "utf8")).toBe("The result.\n");
});

test.each(["site", "current"])("no link inside the workdir %s is followed", async (workdir) => {
  const job = { workdir, tools: "Edit(docs/**)", deliver: { file: `${workdir}/docs/new/out.md` } };
  const { path, finish } = await answered(job, { "site/index.md": "" });
  mkdirSync(path("elsewhere"));
  symlinkSync(path("site"), path("current"));
  symlinkSync(path("elsewhere"), path("site/docs"));
  expect((await finish()).message).toContain("behind a link");
  expect(existsSync(path("elsewhere/new"))).toBe(false);
});

test("a workdir that is itself a link takes a file", async () => {
  const job = { workdir: "current", tools: "Edit(docs/**)", deliver: { file: "current/docs/out.md" } };
  const { path, finish } = await answered(job, { "site/index.md": "" });
  symlinkSync(path("site"), path("current"));
  await finish();
  expect(readFileSync(path("site/docs/out.md"), "utf8")).toBe("The result.\n");
});

/** `answer` makes a run of the job whose result is `text`; `settle` takes all that is queued to its end. */
async function deliveringJob(job, files = {}) {
  const queue = await testQueue({ jobs: { a: job }, files });
  const { runtime } = queue;
  const finish = async (run) =>
    queue.end(run, await executeRun(runtime, run, new AbortController().signal, {}));
  return {
    ...queue,
    read: (name) => readFileSync(join(runtime.project.root, name), "utf8").trim(),
    async answer(text, event) {
      await queue.add("a", 1, event);
      const run = await updateRun(runtime.db, (await queue.admit())[0], { stage: "render" });
      await replaceFiles(runtime.db, run.id, "result", [{ name: "a.md", content: Buffer.from(text) }]);
      return finish(run);
    },
    async settle() {
      queue.now = Date.now() + 1;
      return finish((await queue.admit())[0]);
    },
  };
}

test.each([
  ["2027-01-04", "new"],
  ["2027-01-05", "old"],
])(
  "a result approved after a newer one, of %s, replaces only files that are its own",
  async (date, dated) => {
    const deliver = [{ file: "latest.md" }, { file: "{{date}}.md" }, { file: "{{run}}.md" }];
    const job = await deliveringJob({ approve: true, deliver });
    const [older, newer] = [await job.answer("old"), await job.answer("new", { date })];
    await approveRuns(job.runtime, { run: newer.id });
    await job.settle();
    await approveRuns(job.runtime, { run: older.id });
    expect(await job.settle()).toMatchObject({
      status: "succeeded",
      warnings: expect.stringContaining(`latest.md was left as the newer run ${newer.id} wrote it.`),
    });
    expect(["latest.md", "2027-01-04.md", `${older.id}.md`].map(job.read)).toEqual(["new", dated, "old"]);
  },
);

test("a delivery that may have arrived is retried by its run's id, and not with the whole job", async () => {
  const job = await deliveringJob({ deliver: ["sh", "-c", "grep -q refused && exit 1; kill -9 $$"] });
  const [unknown, refused] = [await job.answer("sent"), await job.answer("refused")];
  expect(await retryRuns(job.runtime, { job: "a" })).toEqual([refused.id]);
  expect(job.runtime.logged).toEqual([expect.stringContaining(`runleash retry ${unknown.id}`)]);
  expect(await retryRuns(job.runtime, { run: unknown.id })).toEqual([unknown.id]);
});
