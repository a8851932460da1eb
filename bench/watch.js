// The watch trigger of the built daemon, on Linux. Needs `watchexec` on the PATH. Run with: node bench/watch.js
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const BINARY = fileURLToPath(new URL("../dist/main.js", import.meta.url));
const DEBOUNCE = 300;

export async function measure() {
  const folder = mkdtempSync(join(tmpdir(), "runleash-bench-"));
  try {
    return [...(await largeTree(join(folder, "tree"))), ...(await editingDay(join(folder, "day")))];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** 1,000 folders of 50 files, with one Markdown file in each: no folder can be left out. */
async function largeTree(project) {
  for (let index = 0; index < 50_000; index++) {
    const folder = `tree/${index % 20}/${index % 1000}`;
    write(project, `${folder}/${index}.${index < 1000 ? "md" : "txt"}`, `${index}\n`.repeat(200));
  }
  const rows = [];
  for (const [which, paths, seconds, megabytes] of [
    ["1,000 match", "tree/**/*.md", 1, 130],
    ["all match", "tree/**", 5, 300],
  ]) {
    const starts = [];
    for (let round = 0; round < 3; round++) {
      rmSync(join(project, ".runleash"), { recursive: true, force: true });
      const daemon = await startDaemon(project, { on: { watch: paths } });
      await sleep(1000);
      starts.push({ seconds: daemon.startedIn / 1000, megabytes: peakMegabytes(daemon.pid) });
      await daemon.stop();
    }
    const median = (key) => starts.map((start) => start[key]).sort((a, b) => a - b)[1];
    rows.push(
      atMost(`50,000 files, ${which}: seconds to ready at the first start`, median("seconds"), seconds),
      atMost(`50,000 files, ${which}: peak MB`, median("megabytes"), megabytes),
    );
  }
  return rows;
}

/** Both watch one folder through equal numbers of real edits, touches and identical saves. No model is asked. */
async function editingDay(project) {
  const names = Array.from({ length: 7 }, (_, index) => `docs/${index}.md`);
  for (const name of names) write(project, name, "first draft\n");
  const record = 'echo run >> ours.log; cat "$(dirname "$0")"/files/docs/* >> ours.log';
  const daemon = await startDaemon(project, {
    on: { watch: { paths: "docs/*.md", debounce: `${DEBOUNCE}ms` } },
    prepare: { run: ["sh", "-c", record, "{{input}}"], skip: [0] },
  });
  const flags = `--postpone --quiet --on-busy-update queue --debounce ${DEBOUNCE}ms --watch docs --exts md --shell sh`;
  const rival = spawn("watchexec", [...flags.split(" "), "echo run >> theirs.log"], {
    cwd: project,
    stdio: "ignore",
  });
  const edits = [];
  try {
    await once(rival, "spawn");
    await sleep(1000);
    for (let episode = 0; episode < 45; episode++) {
      const files = [0, 1, 2]
        .slice(episode % 4 === 0 ? 0 : 2)
        .map((next) => names[(episode + next) % names.length]);
      for (const name of files) {
        const path = join(project, name);
        if (episode % 3 === 0) edits.push(await editInBurst(path, episode));
        else if (episode % 3 === 1) utimesSync(path, new Date(), new Date());
        else save(path, readFileSync(path));
      }
      await sleep(DEBOUNCE * 3);
    }
  } finally {
    rival.kill();
    await daemon.stop();
  }
  const lines = (log) => readFileSync(join(project, log), "utf8").split("\n");
  const runsIn = (log) => lines(log).filter((line) => line === "run").length;
  const [ours, baseline] = [runsIn("ours.log"), runsIn("theirs.log")];
  const ratio = Number((ours / baseline).toFixed(2));
  const missed = edits.filter((edit) => !lines("ours.log").includes(edit));
  return [
    {
      measure: "runs for an editing day, against watchexec",
      ours,
      baseline,
      ratio,
      target: "at most 0.5",
      met: ratio <= 0.5,
    },
    atMost(`real changes missed, of ${edits.length}`, missed.length, 0),
  ];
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

function write(project, name, content) {
  mkdirSync(dirname(join(project, name)), { recursive: true });
  writeFileSync(join(project, name), content);
}

async function startDaemon(project, job) {
  write(project, "runleash.yaml", "dashboard: 127.0.0.1:0");
  write(project, "prompt.md", "Summarise the changes.");
  write(project, "jobs/watch.yaml", JSON.stringify({ prompt: "prompt.md", ...job }));
  const began = performance.now();
  const env = { PATH: process.env.PATH, HOME: project, ANTHROPIC_API_KEY: "not-a-real-key" };
  const child = spawn("sh", ["-c", 'exec "$0" "$1" start 2>&1', process.execPath, BINARY], {
    cwd: project,
    env,
  });
  const exited = once(child, "exit");
  const log = [];
  await new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => (/\bready\b/.test(line) ? resolve() : log.push(line)));
    exited.then(() => reject(new Error(`The daemon did not start:\n${log.join("\n")}`)));
  });
  return { pid: child.pid, startedIn: performance.now() - began, stop: () => child.kill() && exited };
}

function peakMegabytes(pid) {
  return /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
}

/** A row whose target is a fixed figure, not a rival's. */
function atMost(measure, value, limit) {
  const ours = Number(value.toFixed(2));
  return { measure, ours, baseline: null, ratio: null, target: `at most ${limit}`, met: ours <= limit };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.table(await measure());
