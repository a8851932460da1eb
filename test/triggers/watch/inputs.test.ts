import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { LARGEST_COPY_MB, MOST_COPIES } from "../../../src/triggers/watch/changes.ts";
import { readStill } from "../../../src/triggers/watch/disk.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";
import { editJob, signalsOf } from "../../support/triggers.ts";
import { watching } from "./support.ts";

test("a job with a workdir gets the list alone, with each file's place in it", async () => {
  const scene = await watching({ job: { workdir: "inbox" } });
  scene.write({ "inbox/x/a.md": "a" });
  const { list, copies } = await scene.nextRun();
  expect(list).toEqual([{ path: "inbox/x/a.md", change: "added", size: 1, in_workdir: "x/a.md" }]);
  expect(copies).toEqual({});
});

test("the copy of a file outside the project stays under files/", async () => {
  const outside = scratchFolder();
  const scene = await watching({ watch: { paths: `${outside}/*.md` } });
  writeFiles(outside, { "a.md": "a" });
  expect((await scene.nextRun()).copies).toEqual({ [`files/_outside${outside}/a.md`]: "a" });
});

test("links and pipes bring nothing in", async () => {
  const outside = scratchFolder({ "private.md": "private" });
  const scene = await watching();
  symlinkSync(`${outside}/private.md`, scene.at("inbox/file.md"));
  symlinkSync(outside, scene.at("inbox/folder"));
  execFileSync("mkfifo", [scene.at("inbox/pipe.md")]);
  writeFiles(outside, { "more.md": "private" });
  await scene.expectNothingMore();
  // As if each had taken a real file's place between the scan and the read.
  for (const name of ["file.md", "folder/private.md", "pipe.md"])
    expect(await readStill(scene.at(`inbox/${name}`), 100)).toBeUndefined();
});

test("a watched folder that is swapped for a link is not followed, and a person is told", async () => {
  const outside = scratchFolder({ "private.md": "private" });
  const scene = await watching({ watch: { paths: ["inbox/*", "drop/*"] }, files: { "drop/a.md": "a" } });
  rmSync(scene.at("drop"), { recursive: true });
  symlinkSync(outside, scene.at("drop"));
  await scene.expectNothingMore();
  await scene.restart();
  await scene.expectNothingMore();
  expect(await signalsOf(scene.runtime)).toMatchObject([
    { cause: "link", detail: expect.stringContaining(outside) },
  ]);
});

test("the state, .env and secret files are never watched, even when their job is broken", async () => {
  const scene = await watching({
    watch: { paths: ["**", ".env", "state/*"] },
    settings: { state: "state", channels: { ops: { type: "http", url: { file: "inbox/url" } } } },
    jobs: {
      other: { for_each: "list.yaml", prepare: { run: ["x"], env: { KEY: { file: "keys/{{item.name}}" } } } },
    },
    files: { "list.yaml": ["acme"] },
  });
  scene.write({ ".env": "A=1", "inbox/url": "http://127.0.0.1/", "keys/acme": "key", "state/note": "x" });
  await scene.expectNothingMore();
  await scene.restart(() => editJob(scene.runtime, "other", { nonsense: true }));
  scene.write({ "keys/acme": "new key" });
  await scene.expectNothingMore();
});

test("a file too large to copy is listed as such, with a notice", async () => {
  const scene = await watching();
  scene.write({ "inbox/film.mp4": "" });
  truncateSync(scene.at("inbox/film.mp4"), LARGEST_COPY_MB * 2 ** 20 + 1);
  const { list, copies } = await scene.nextRun();
  expect(list).toMatchObject([{ path: "inbox/film.mp4", note: "not copied: larger than 32 MB" }]);
  expect(copies).toEqual({});
  expect(await signalsOf(scene.runtime)).toMatchObject([
    { kind: "notice", detail: expect.stringContaining("film.mp4") },
  ]);
});

test("files past a run's limit go to the next run, with a notice", async () => {
  const scene = await watching();
  const names = Array.from({ length: MOST_COPIES + 2 }, (_, index) => `inbox/${index}`);
  await scene.restart(() => scene.write(Object.fromEntries(names.map((name) => [name, ""]))));
  const [first, second] = [await scene.nextRun(), await scene.nextRun()];
  expect(second.list).toHaveLength(2);
  expect([...first.list, ...second.list].map(({ path }) => path)).toEqual(names.sort());
  expect(await signalsOf(scene.runtime)).toMatchObject([{ detail: expect.stringContaining("2 more wait") }]);
});
