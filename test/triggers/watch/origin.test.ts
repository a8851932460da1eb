import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { recordWrittenFiles } from "../../../src/store/written-files.ts";
import { LONGEST_CHAIN } from "../../../src/triggers/watch/dispatch.ts";
import { runsOf, signalsOf } from "../../support/triggers.ts";
import { DEBOUNCE, watching, watchJob } from "./support.ts";

/** Writes a file as a delivery does. */
async function deliver(scene, { job, depth }, name, content) {
  const hash = createHash("sha256").update(content).digest("hex");
  await recordWrittenFiles(scene.runtime.db, [{ path: scene.at(name), hash, job, depth, at: Date.now() }]);
  scene.write({ [name]: content });
}

async function expectLoopAlert(scene) {
  await expect
    .poll(() => signalsOf(scene.runtime), { timeout: 20_000 })
    .toMatchObject([{ kind: "problem", cause: "loop" }]);
  expect((await runsOf(scene.runtime)).map(({ depth }) => depth)).toEqual([...Array(LONGEST_CHAIN).keys()]);
}

test("a run's own output starts nothing, and a person's edit meanwhile gives one follow-up", async () => {
  const scene = await watching();
  scene.write({ "inbox/a.md": "a" });
  await deliver(scene, await scene.startRun(), "inbox/summary.md", "summary");
  scene.write({ "inbox/b.md": "b" });
  await scene.endRun();
  expect(await scene.nextRun()).toMatchObject({ changes: ["added inbox/b.md"], depth: 0 });
  await scene.expectNothingMore();
});

test("a person's edit of a run's output counts, and so does undoing it", async () => {
  const scene = await watching();
  await deliver(scene, { job: "job", depth: 0 }, "inbox/summary.md", "summary");
  await scene.expectNothingMore();
  for (const content of ["edited", "summary"]) {
    scene.write({ "inbox/summary.md": content });
    expect((await scene.nextRun()).changes).toEqual(["changed inbox/summary.md"]);
  }
});

test("a file under expect.files is the job's own, whatever wrote it", async () => {
  const job = { workdir: "inbox", prepare: ["./build.sh"], expect: { files: ["{{date}}.md"] } };
  const scene = await watching({ job });
  scene.write({ "inbox/a.md": "a" });
  scene.write({ [`inbox/${(await scene.startRun()).date}.md`]: "built" });
  await scene.endRun();
  await scene.expectNothingMore();
});

test("two jobs that feed each other are stopped, with an alert", async () => {
  const watch = { debounce: "10ms" };
  const scene = await watching({ watch, jobs: { other: watchJob({ ...watch, paths: "outbox/*" }) } });
  scene.write({ "inbox/a.md": "start" });
  for (let turn = 0; turn < LONGEST_CHAIN; turn++) {
    const run = await scene.startRun();
    await deliver(scene, run, run.job === "job" ? "outbox/a.md" : "inbox/a.md", `turn ${turn}`);
    await scene.endRun(run.job);
  }
  await expectLoopAlert(scene);
});

test("a step that keeps writing watched files is stopped; the changes are kept for a person's next save", async () => {
  const scene = await watching({ watch: { debounce: "30ms" }, job: { prepare: ["./build.sh"] } });
  scene.write({ "inbox/a.md": "start" });
  for (let turn = 0; turn < LONGEST_CHAIN; turn++) {
    await scene.startRun();
    scene.write({ [`inbox/built-${turn}.md`]: "built" });
    await scene.endRun();
  }
  await expectLoopAlert(scene);
  await scene.restart();
  await sleep(DEBOUNCE);
  await expectLoopAlert(scene);
  scene.write({ "inbox/a.md": "edited" });
  const changes = ["changed inbox/a.md", `added inbox/built-${LONGEST_CHAIN - 1}.md`];
  expect(await scene.nextRun()).toMatchObject({ changes, depth: 0 });
  await expect
    .poll(() => signalsOf(scene.runtime))
    .toContainEqual({ kind: "recovery", subject: "watch:job" });
});
