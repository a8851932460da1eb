// The watch trigger: on a large tree, and through an editing day beside watchexec.
import { readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startDaemon, startServer } from "./support/daemon.js";
import { makeProject } from "./support/project.js";
import { alone, atMost, beside } from "./support/rows.js";
import { median } from "./support/timing.js";
import { megabytes } from "./support/usage.js";

const DEBOUNCE = 300;

const TREES = [
  { which: "1,000 match", watch: "tree/**/*.md", mostMs: 1000, mostMegabytes: 130 },
  { which: "all match", watch: "tree/**", mostMs: 5000, mostMegabytes: 300 },
];

export async function measure() {
  return [...(await editingDay()), ...(await largeTree())];
}

/** 1,000 folders of 50 files, with one Markdown file in each: no folder can be left out. */
async function largeTree() {
  const project = makeProject();
  for (let index = 0; index < 50_000; index++) {
    const folder = `tree/${index % 20}/${index % 1000}`;
    project.write(`${folder}/${index}.${index < 1000 ? "md" : "txt"}`, `${index}\n`.repeat(200));
  }
  const rows = [];
  for (const { which, watch, mostMs, mostMegabytes } of TREES) {
    project.write("jobs/watch.yaml", { prompt: "task.md", on: { watch } });
    const [times, peaks] = [[], []];
    while (times.length < 3) {
      const daemon = await startDaemon(project);
      await sleep(1000);
      times.push(daemon.startedIn);
      peaks.push(megabytes(daemon.pid, "VmHWM"));
      await daemon.stop();
      rmSync(project.path(".runleash"), { recursive: true });
    }
    rows.push(
      alone(`50,000 files, ${which}: ms to ready at the first start`, median(times), atMost(mostMs)),
      alone(`50,000 files, ${which}: peak MB`, median(peaks), atMost(mostMegabytes)),
    );
  }
  return rows;
}

/** Both watch one folder through equal numbers of real edits, touches and identical saves. No model is asked. */
async function editingDay() {
  const names = Array.from({ length: 7 }, (_, index) => `docs/${index}.md`);
  const record = 'echo run >> ours.log; cat "$(dirname "$0")"/files/docs/* >> ours.log';
  const job = {
    on: { watch: { paths: "docs/*.md", debounce: `${DEBOUNCE}ms` } },
    prepare: { run: ["sh", "-c", record, "{{input}}"], skip: [0] },
  };
  const files = Object.fromEntries(names.map((name) => [name, "first draft\n"]));
  const project = makeProject({ jobs: { watch: job }, files });
  const flags = `--postpone --quiet --on-busy-update queue --debounce ${DEBOUNCE}ms --watch docs --exts md --shell sh`;
  const watchers = [
    await startDaemon(project),
    startServer(project, "watchexec", [...flags.split(" "), "echo run >> theirs.log"]),
  ];
  await sleep(1000);
  const edits = await playDay(names.map(project.path));
  for (const { stop } of watchers) await stop();

  const logs = ["ours.log", "theirs.log"].map((log) => readFileSync(project.path(log), "utf8").split("\n"));
  const runs = logs.map((lines) => lines.filter((line) => line === "run").length);
  const missed = edits.filter((edit) => !logs[0].includes(edit));
  return [
    beside("Runs for an editing day, against watchexec", runs, atMost(0.5)),
    alone(`Real changes missed, of ${edits.length}`, missed.length, atMost(0)),
  ];
}

/** Returns the lines that the real edits left. */
async function playDay(paths) {
  const edits = [];
  for (let episode = 0; episode < 45; episode++) {
    for (const next of episode % 4 === 0 ? [0, 1, 2] : [2]) {
      const path = paths[(episode + next) % paths.length];
      if (episode % 3 === 0) edits.push(await editInBurst(path, episode));
      else if (episode % 3 === 1) utimesSync(path, new Date(), new Date());
      else save(path, readFileSync(path));
    }
    await sleep(DEBOUNCE * 3);
  }
  return edits;
}

/** Returns the line that the file ends up with. */
async function editInBurst(path, episode) {
  const versions = [1, 2, 3].map((draft) => `episode ${episode}, ${path}, draft ${draft}`);
  for (const version of versions) {
    save(path, `${version}\n`);
    await sleep(DEBOUNCE / 10);
  }
  return versions.at(-1);
}

function save(path, content) {
  writeFileSync(`${path}.tmp`, content);
  renameSync(`${path}.tmp`, path);
}
