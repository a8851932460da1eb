import { expect, test } from "vitest";
import { rejectRuns } from "../../src/operations/control.ts";
import { failure } from "../../src/outcome.ts";
import { prepare } from "../../src/run/prepare.ts";
import { layOutWorkspace } from "../../src/run/workspace.ts";
import { scratchFolder } from "../support/project.ts";
import { testQueue } from "../support/queue.ts";

/** Each call of `next` is a run that prepares the same data, and ends with `outcome` unless it is skipped. */
async function unchangingJob() {
  const queue = await testQueue({
    jobs: { a: { prepare: { run: ["echo", "same"], skip_unchanged: true } } },
  });
  const { db, project } = queue.runtime;
  const job = project.jobs.get("a");
  async function next(outcome, stage) {
    await queue.add("a");
    const [run] = await queue.admit();
    const workspace = await layOutWorkspace(db, project, job, run, scratchFolder());
    const { signal } = new AbortController();
    const skip = await prepare({ db, project, job, run, tag: run.id, signal, ...workspace });
    return (await (skip ? queue.end(run, skip) : queue.end(run, outcome, { stage, turns: 1 }))).status;
  }
  return { runtime: queue.runtime, next };
}

test("a result that waits for its receiver is not paid for and sent a second time", async () => {
  const { next } = await unchangingJob();
  const down = failure("delivery", "Down.", { transient: true });
  expect([await next(down, "deliver"), await next(down, "deliver")]).toEqual(["queued", "skipped"]);
});

test("a skip does not stand in for a result that was then rejected", async () => {
  const { runtime, next } = await unchangingJob();
  const propose = () => next({ status: "awaiting_approval" }, "render");
  expect([await propose(), await propose()]).toEqual(["awaiting_approval", "skipped"]);
  await rejectRuns(runtime, { job: "a" });
  expect(await propose()).toBe("awaiting_approval");
});

test("the agent's own finding that there is nothing to report holds", async () => {
  const { next } = await unchangingJob();
  await next({ status: "skipped", message: "Nothing to report." }, "agent");
  expect(await next({ status: "succeeded" }, "deliver")).toBe("skipped");
});
