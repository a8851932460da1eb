import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeSync,
} from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { editJob, moveRuns, runsOf } from "../../support/triggers.ts";
import { DEBOUNCE, watching, watchJob } from "./support.ts";

const many = (count, folder = "inbox") =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${folder}/${index % 7}/${index}.md`, `file ${index}`]),
  );

describe.each([{ poll: false }, { poll: true }])("with poll: $poll", (watch) => {
  test("a new file in a new folder starts one run, with the list and a copy", async () => {
    const scene = await watching({ watch: { ...watch, paths: "inbox/**/*.md" } });
    scene.write({ "inbox/x/a.md": "hello", "inbox/x/b.txt": "no match" });
    const run = await scene.nextRun();
    expect(run).toMatchObject({ trigger: "watch", depth: 0, summary: "inbox/x/a.md added" });
    expect(run.list).toEqual([
      { path: "inbox/x/a.md", change: "added", size: 5, copy: "files/inbox/x/a.md" },
    ]);
    expect(run.copies).toEqual({ "files/inbox/x/a.md": "hello" });
  });

  test("a touch, an identical save and a deletion start nothing; the deletion goes with the next run", async () => {
    const scene = await watching({ watch, files: { "inbox/a.md": "a", "inbox/b.md": "b" } });
    utimesSync(scene.at("inbox/old.md"), new Date(), new Date());
    scene.write({ "inbox/a.md": "a" });
    rmSync(scene.at("inbox/b.md"));
    await sleep(DEBOUNCE * 3);
    scene.write({ "inbox/a.md": "A" });
    expect((await scene.nextRun()).changes).toEqual(["changed inbox/a.md", "deleted inbox/b.md"]);
  });

  test("500 files in one burst are one run that knows all 500", async () => {
    const scene = await watching({ watch });
    scene.write(many(500));
    expect(Object.keys((await scene.nextRun()).copies)).toHaveLength(500);
  });

  test.each([0, 100, 400])("a folder deleted and made again after %d ms is still watched", async (gap) => {
    const scene = await watching({ watch });
    rmSync(scene.at("inbox"), { recursive: true });
    if (gap) await sleep(gap);
    mkdirSync(scene.at("inbox"));
    await sleep(50);
    scene.write({ "inbox/new.md": "new" });
    expect((await scene.nextRun()).changes).toEqual(["added inbox/new.md", "deleted inbox/old.md"]);
  });
});

test("a folder that is missing at the start, and then empty and replaced, is picked up", async () => {
  const scene = await watching({ watch: { paths: "later/deep/*.md" } });
  expect(scene.runtime.logged.join()).toContain("later/deep to exist");
  mkdirSync(scene.at("later/deep"), { recursive: true });
  await sleep(50);
  rmSync(scene.at("later/deep"), { recursive: true });
  mkdirSync(scene.at("later/deep"));
  await scene.expectNothingMore("later/deep/a.md");
});

test("three saves through a temporary file are three runs, and none is for the temporary files", async () => {
  const scene = await watching();
  for (const version of ["1", "2", "3"]) {
    scene.write({ "inbox/.old.md.swp": version, "inbox/old.md~": version, "inbox/a.pdf.part": version });
    scene.write({ "inbox/old.md.tmp": version });
    renameSync(scene.at("inbox/old.md.tmp"), scene.at("inbox/old.md"));
    expect((await scene.nextRun()).copies).toEqual({ "files/inbox/old.md": version });
  }
  await scene.expectNothingMore();
});

test.each([
  { how: "grows", preallocated: false },
  { how: "was preallocated", preallocated: true },
])(
  "a file that $how waits until it is whole, across a restart and past max_wait",
  async ({ preallocated }) => {
    const scene = await watching({ watch: { debounce: "300ms", max_wait: "400ms" } });
    const piece = "x".repeat(2 ** 19);
    const file = openSync(scene.at("inbox/big.bin"), "w");
    if (preallocated) truncateSync(scene.at("inbox/big.bin"), 20 * piece.length);
    for (let index = 0; index < 20; index++) {
      writeSync(file, piece, index * piece.length);
      await (index === 2 ? scene.restart() : sleep(40));
    }
    closeSync(file);
    expect((await scene.nextRun()).copies["files/inbox/big.bin"] === piece.repeat(20)).toBe(true);
  },
);

test.each([
  { stream: "one file", nameOf: () => "inbox/old.md" },
  { stream: "new files", nameOf: (index) => `inbox/${index}.md` },
])("a steady stream of $stream runs by max_wait", async ({ nameOf }) => {
  const scene = await watching({ watch: { debounce: "300ms", max_wait: "500ms" } });
  let index = 0;
  const stream = setInterval(() => appendFileSync(scene.at(nameOf(index++)), "more\n"), 30);
  const run = await scene.nextRun().finally(() => clearInterval(stream));
  expect(run.list[0].path).toBe(nameOf(0));
});

test("three changes during a run give one follow-up with all three", async () => {
  const scene = await watching();
  scene.write({ "inbox/first.md": "first" });
  await scene.startRun();
  for (const name of ["a", "b", "c"]) {
    scene.write({ [`inbox/${name}.md`]: name });
    await sleep(DEBOUNCE * 1.5);
  }
  expect(await runsOf(scene.runtime)).toHaveLength(1);
  await scene.endRun();
  expect((await scene.nextRun()).changes).toEqual([
    "added inbox/a.md",
    "added inbox/b.md",
    "added inbox/c.md",
  ]);
});

test("the follow-up also comes when another process ends the run", async () => {
  const scene = await watching();
  scene.write({ "inbox/first.md": "first" });
  await scene.startRun();
  scene.write({ "inbox/a.md": "a" });
  await sleep(DEBOUNCE * 2);
  await moveRuns(scene.runtime, "running", { status: "succeeded" });
  expect((await scene.nextRun()).changes).toEqual(["added inbox/a.md"]);
});

test("1,000 files vanish and return with one changed: one run, for that file", async () => {
  const scene = await watching({ files: many(1000, "inbox/mount") });
  renameSync(scene.at("inbox/mount"), scene.at("away"));
  await sleep(DEBOUNCE * 4);
  scene.write({ "away/3/3.md": "changed" });
  renameSync(scene.at("away"), scene.at("inbox/mount"));
  expect((await scene.nextRun()).changes).toEqual(["changed inbox/mount/3/3.md"]);
});

test("with deletions: true a deleted file starts a run, and a missing folder does not", async () => {
  const scene = await watching({ watch: { deletions: true }, files: { "inbox/a.md": "a" } });
  renameSync(scene.at("inbox"), scene.at("away"));
  await sleep(DEBOUNCE * 3);
  renameSync(scene.at("away"), scene.at("inbox"));
  rmSync(scene.at("inbox/a.md"));
  expect((await scene.nextRun()).changes).toEqual(["deleted inbox/a.md"]);
});

test("what arrives while the daemon is down runs once at the start; old files never do", async () => {
  const scene = await watching();
  await scene.restart(() => scene.write({ "inbox/a.md": "a", "inbox/old.md": "old" }));
  expect((await scene.nextRun()).changes).toEqual(["added inbox/a.md"]);
  await scene.restart();
  await scene.expectNothingMore();
});

test("a wider pattern does not run for the old files that it newly matches", async () => {
  const scene = await watching({ watch: { paths: "inbox/*.md" }, files: { "inbox/old.txt": "old" } });
  await scene.restart(() => {
    editJob(scene.runtime, "job", watchJob({ paths: "inbox/*" }));
    scene.write({ "inbox/a.md": "a" });
  });
  expect((await scene.nextRun()).changes).toEqual(["added inbox/a.md"]);
});

test("a job whose file was broken for a while misses nothing", async () => {
  const scene = await watching();
  await scene.restart(() => editJob(scene.runtime, "job", { nonsense: true }));
  scene.write({ "inbox/a.md": "a" });
  await scene.restart(() => editJob(scene.runtime, "job", watchJob()));
  expect((await scene.nextRun()).changes).toEqual(["added inbox/a.md"]);
});

test.each(["inbox", "inbox/", "./inbox/old.md", "."])("the plain path %s is watched", async (paths) => {
  const scene = await watching({ watch: { paths } });
  scene.write({ "inbox/old.md": "new" });
  expect((await scene.nextRun()).changes).toEqual(["changed inbox/old.md"]);
});
