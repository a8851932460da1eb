import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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
