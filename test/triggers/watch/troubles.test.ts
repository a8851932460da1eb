import fs, { renameSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { afterEach, expect, test, vi } from "vitest";
import { MINUTE } from "../../../src/time.ts";
import { jam, passTime } from "../../support/store.ts";
import { signalsOf } from "../../support/triggers.ts";
import { watching, watchJob } from "./support.ts";

const sabotaged = [];

afterEach(() => {
  vi.useRealTimers();
  mend();
});

/** Makes one of the system's calls misbehave for paths that end in `ending`: no test may use up the machine's limits. */
function sabotage(call, ending, instead) {
  const real = fs[call];
  const misbehave = (path, ...rest) => (String(path).endsWith(ending) ? instead() : real(path, ...rest));
  sabotaged.push(vi.spyOn(fs, call).mockImplementation(misbehave));
  syncBuiltinESMExports();
}

function mend() {
  for (const spy of sabotaged.splice(0)) spy.mockRestore();
  syncBuiltinESMExports();
}

const failWith = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

/** Time runs as usual, and can also be wound on. */
const windableClock = () =>
  vi.useFakeTimers({
    shouldAdvanceTime: true,
    toFake: ["Date", "performance", "setTimeout", "clearTimeout"],
  });

const signals = (scene) => expect.poll(() => signalsOf(scene.runtime), { timeout: 20_000 });

test.each([
  ["ENOSPC", "fs.inotify.max_user_watches"],
  ["EMFILE", "fs.inotify.max_user_instances"],
])("on %s the jobs poll, and one alert names the limit", async (code, limit) => {
  sabotage("watch", "box", failWith(code));
  const jobs = { other: watchJob({ paths: "outbox/*" }), fine: watchJob({ paths: "prompts/*" }) };
  const scene = await watching({ jobs, files: { "outbox/old.md": "old" } });
  for (const folder of ["inbox", "outbox", "prompts"]) {
    scene.write({ [`${folder}/a.md`]: "a" });
    expect((await scene.nextRun()).changes).toEqual([`added ${folder}/a.md`]);
  }
  await signals(scene).toMatchObject([{ kind: "problem", detail: expect.stringContaining(limit) }]);
  await scene.restart(mend);
  await signals(scene).toContainEqual({ kind: "recovery", subject: "watches" });
});

test("a network disk is polled without being asked", async () => {
  sabotage("statfsSync", "inbox", () => ({ type: 0x6969 }));
  sabotage("watch", "inbox", () => fs.watch(import.meta.filename));
  const scene = await watching();
  await scene.expectNothingMore();
  expect(scene.runtime.logged).toEqual(["job: its files are on a network disk, so they are polled"]);
});

test("a folder that stays away raises one alert, which only its return ends", async () => {
  windableClock();
  const scene = await watching();
  rmSync(scene.at("inbox"), { recursive: true });
  await passTime(MINUTE);
  expect(await signalsOf(scene.runtime)).toEqual([]);
  await passTime(4 * MINUTE);
  await signals(scene).toMatchObject([{ subject: "watch:job", cause: "missing" }]);
  await scene.restart();
  await passTime(MINUTE);
  expect(await signalsOf(scene.runtime)).toHaveLength(1);
  scene.write({ "inbox/a.md": "a" });
  expect((await scene.nextRun()).changes).toContain("added inbox/a.md");
  await passTime(MINUTE);
  await signals(scene).toContainEqual({ kind: "recovery", subject: "watch:job" });
});

test("a folder replaced through its parent, which raises no event, is found again by every job", async () => {
  windableClock();
  const watch = { paths: "site/docs/*" };
  const scene = await watching({
    watch,
    jobs: { other: watchJob(watch) },
    files: { "site/docs/old.md": "old" },
  });
  renameSync(scene.at("site"), scene.at("site-old"));
  scene.write({ "site/docs/old.md": "new" });
  await passTime(MINUTE);
  for (const change of ["changed site/docs/old.md", "added site/docs/a.md"]) {
    const runs = [await scene.nextRun(), await scene.nextRun()];
    expect(runs.map(({ job, changes }) => `${job} ${changes}`).sort()).toEqual([
      `job ${change}`,
      `other ${change}`,
    ]);
    scene.write({ "site/docs/a.md": "a" });
  }
});

test("a file that cannot be read is told of, holds up no other, and runs once it can be", async () => {
  windableClock();
  const scene = await watching();
  scene.write({ "inbox/locked.md": "locked", "inbox/a.md": "a" });
  sabotage("openSync", "locked.md", failWith("EACCES"));
  expect((await scene.nextRun()).changes).toEqual(["added inbox/a.md"]);
  await signals(scene).toMatchObject([{ detail: expect.stringContaining("inbox/locked.md (EACCES)") }]);
  mend();
  await passTime(MINUTE);
  expect((await scene.nextRun()).changes).toEqual(["added inbox/locked.md"]);
  await signals(scene).toContainEqual({ kind: "recovery", subject: "watch:job" });
});

test("a folder that cannot be read is told of, and watched once it can be", async () => {
  windableClock();
  for (const call of ["readdirSync", "watch"]) sabotage(call, "locked", failWith("EACCES"));
  const scene = await watching({ files: { "inbox/locked/old.md": "old" } });
  await signals(scene).toMatchObject([{ detail: expect.stringContaining("inbox/locked (EACCES)") }]);
  mend();
  await passTime(MINUTE);
  expect((await scene.nextRun()).changes).toEqual(["added inbox/locked/old.md"]);
  await scene.expectNothingMore("inbox/locked/a.md");
});

test("a change that cannot be stored is told of, and runs once the store is back", async () => {
  windableClock();
  const scene = await watching();
  const { db, nudges } = scene.runtime;
  const unjam = await jam(db, "runs", "summary");
  scene.write({ "inbox/a.md": "a" });
  const signal = await new Promise((resolve) => nudges.once("unstorable", resolve));
  expect(signal.detail).toContain("summary");
  await unjam();
  await passTime(MINUTE);
  expect((await scene.nextRun()).changes).toEqual(["added inbox/a.md"]);
});
