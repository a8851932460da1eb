import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { readFiles } from "../../../src/store/files.ts";
import { startWatchers } from "../../../src/triggers/watch/watcher.ts";
import { testRuntime, writeFiles } from "../../support/project.ts";
import { moveRuns, runsOf, started } from "../../support/triggers.ts";

export const DEBOUNCE = 100;

export function watchJob(watch = {}, job = {}) {
  return { on: { watch: { paths: "inbox/**/*", debounce: `${DEBOUNCE}ms`, ...watch } }, ...job };
}

/** A running watcher for the job `job`, and the means to play both the person and the queue. */
export async function watching({ watch = {}, job = {}, jobs = {}, files = {}, ...project } = {}) {
  const runtime = await testRuntime({
    jobs: { job: watchJob(watch, job), ...jobs },
    files: { "inbox/old.md": "old", ...files },
    ...project,
  });
  const { root } = runtime.project;
  let service = await started(startWatchers, runtime);
  let seen = 0;
  let markers = 0;
  const scene = {
    runtime,
    at: (name) => join(root, name),
    write: (files) => writeFiles(root, files),
    async restart(whileDown = () => {}) {
      await service.stop();
      await whileDown();
      service = await started(startWatchers, runtime);
    },
    /** Waits for the next run, and starts it. */
    async startRun() {
      await expect
        .poll(async () => (await runsOf(runtime)).length, { timeout: 20_000, interval: 10 })
        .toBeGreaterThan(seen);
      const run = (await runsOf(runtime))[seen++];
      await runtime.db
        .updateTable("runs")
        .set({ status: "running", started_at: Date.now() })
        .where("id", "=", run.id)
        .execute();
      const inputs = await readFiles(runtime.db, run.event, "input");
      const copies = Object.fromEntries(inputs.map(({ name, content }) => [name, String(content)]));
      const list = JSON.parse(copies["input.json"]);
      delete copies["input.json"];
      return { ...run, list, copies, changes: list.map(({ path, change }) => `${change} ${path}`) };
    },
    async endRun(job = "job") {
      await moveRuns(runtime, "running", { status: "succeeded", finished_at: Date.now() + 1 });
      runtime.nudges.emit("settled", job);
    },
    async nextRun() {
      const run = await scene.startRun();
      await scene.endRun(run.job);
      return run;
    },
    /** Shows that nothing else is on its way: the next run is for a marker alone. */
    async expectNothingMore(marker = `inbox/marker-${markers++}.md`) {
      await sleep(DEBOUNCE * 1.5);
      scene.write({ [marker]: "marker" });
      expect((await scene.nextRun()).changes).toEqual([`added ${marker}`]);
    },
  };
  return scene;
}
