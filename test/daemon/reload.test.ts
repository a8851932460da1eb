import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { startReloader } from "../../src/daemon/reload.ts";
import { SECOND } from "../../src/time.ts";
import { runleash, startDaemon } from "../support/cli.ts";
import { projectFolder, testRuntime, writeFiles } from "../support/project.ts";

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
    vi.advanceTimersByTime(10 * SECOND);
    expect(runtime.project.jobs.get("a")?.items).toHaveLength(3);
  });
});

test("status names the jobs that were added, changed or removed since the daemon read them", async () => {
  const folder = projectFolder({ jobs: { changed: {}, removed: {}, same: {} } });
  const daemon = await startDaemon(folder);
  const job = { prompt: "prompts/task.md", approve: true };
  writeFiles(folder, { "jobs/added.yaml": job, "jobs/changed.yaml": job });
  rmSync(join(folder, "jobs/removed.yaml"));
  const unread = async () => (await runleash(folder, ["status"])).stdout.match(/(?<=last change to )\w+/g);
  expect(await unread()).toEqual(["added", "changed", "removed"]);
  await daemon.reload();
  expect(await unread()).toBeNull();
});
