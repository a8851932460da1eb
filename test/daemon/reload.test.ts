import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { startReloader } from "../../src/daemon/reload.ts";
import { SECOND } from "../../src/time.ts";
import { eventually, runleash, startDaemon } from "../support/cli.ts";
import { projectFolder, testRuntime, writeFiles } from "../support/project.ts";
import { scenario } from "../support/scenario.ts";

function reloaderOf(runtime, restartTriggers = async () => {}) {
  const reloader = startReloader(runtime, restartTriggers);
  onTestFinished(reloader.stop);
  return reloader;
}

test.each([
  ["gone", {}],
  ["blank", { "runleash.yaml": "\n" }],
  ["an empty runleash.yml", { "runleash.yml": "" }],
])("settings that are %s do not bring the default budget back", async (_, files) => {
  const runtime = await testRuntime({ settings: { budget: { day: 2 } }, jobs: { a: {} } });
  rmSync(join(runtime.project.root, "runleash.yaml"));
  writeFiles(runtime.project.root, files);
  await reloaderOf(runtime).reload();
  expect([runtime.project.settings.budget.day, runtime.logged]).toEqual([2, ["reload failed: 1 job"]]);
});

test("a list is picked up when it is mended, and when it is saved during a reload", async () => {
  const runtime = await testRuntime({ jobs: { a: { for_each: "l.yaml" } }, files: { "l.yaml": ["x"] } });
  const { root } = runtime.project;
  writeFiles(root, { "l.yaml": ["x", "x"] });
  runtime.project = loadProject(root, {});
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const saveAgain = vi.fn().mockImplementationOnce(() => writeFiles(root, { "l.yaml": ["x", "y", "z"] }));
  reloaderOf(runtime, saveAgain);
  writeFiles(root, { "l.yaml": ["x", "y"] });
  await vi.waitFor(() => {
    vi.advanceTimersByTime(SECOND);
    expect(runtime.project.jobs.get("a")?.items).toHaveLength(3);
  });
});

test("status names the files that were added, changed or removed since the daemon read them", async () => {
  const folder = projectFolder({ jobs: { changed: {}, removed: {}, same: {} } });
  expect((await runleash(folder, ["reload"])).stderr).toContain("No daemon is running");
  await startDaemon(folder);
  appendFileSync(join(folder, "runleash.yaml"), "concurrency: 2\n");
  const job = { prompt: "prompts/task.md", approve: true };
  writeFiles(folder, { "jobs/added.yaml": job, "jobs/changed.yaml": job });
  rmSync(join(folder, "jobs/removed.yaml"));
  const unread = async () =>
    (await runleash(folder, ["status"])).stdout.match(/(?<=last change to )\S+(?=\. )/g);
  expect(await unread()).toEqual([
    "runleash.yaml",
    "jobs/added.yaml",
    "jobs/changed.yaml",
    "jobs/removed.yaml",
  ]);
  expect(await runleash(folder, ["reload"])).toMatchObject({ exitCode: 0, stdout: "Reloaded." });
  expect(await unread()).toBeNull();
});

test("a saved .env takes effect by itself", async () => {
  const runtime = await testRuntime({ jobs: { a: {} } });
  reloaderOf(runtime);
  writeFiles(runtime.project.root, { ".env": "LATE=set" });
  await eventually(() => expect(runtime.project.secrets.find({ env: "LATE" })).toBe("set"));
});

test("approve and retry go by the files as they are now, which show tells of", async () => {
  const job = (deliver) => ({ prompt: "prompts/task.md", approve: true, deliver });
  const project = await scenario({ jobs: { a: job({ file: "wrong.md" }) } });
  await project.start();
  const { id } = await project.json("run", "a");
  project.write({ "jobs/a.yaml": job([{ file: "{{run}}.md" }, ["false"]]) });
  expect((await project.cli("show", id)).stdout).toContain(`Goes to: file ${id}.md; command false`);
  expect((await project.cli("approve", id)).stderr).toContain("Reloaded the daemon first");
  await project.runsBecome([{ reason: "delivery" }]);
  project.write({ "jobs/a.yaml": "deliver: [" });
  expect(await project.cli("retry", id)).toMatchObject({ exitCode: 2 });
  project.write({ "jobs/a.yaml": job({ file: "right.md" }) });
  await project.cli("retry", id);
  await project.runsBecome([{ status: "succeeded" }]);
  expect(["wrong.md", "right.md"].map(project.read)).toEqual([undefined, "All is well.\n"]);
});
