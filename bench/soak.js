// 2,000 runs with mixed faults through one daemon, which must end as it began. Half of them start the real CLI.
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { stdioMcpServer } from "../test/support/mcp-server.js";
import { startDaemon } from "./support/daemon.js";
import { call, startModel } from "./support/model.js";
import { makeProject } from "./support/project.js";
import { alone, atMost, beside } from "./support/rows.js";
import { median } from "./support/timing.js";
import { megabytes, openFiles, processesWith } from "./support/usage.js";
import { post, WEBHOOK } from "./support/webhooks.js";

const WAVES = 20;
/** Resident memory also holds garbage and SQLite's cache, so a small leak shows only in the live heap. */
const TELL_HEAP = `process.on("SIGUSR2", () => { gc(); console.log("heap", process.memoryUsage().heapUsed / 1e6); })`;

const never = () => new Promise(() => {});
const shell = (script, more) => ({ run: ["sh", "-c", script], ...more });
const readOnce = (file_path) => (turn) => (turn === 1 ? call("Read", { file_path }) : "Done.");

/** Each is a job. `each` is its runs in a wave, `ends` how each must end, and `reply` plays the model. */
const KINDS = {
  good: {
    each: 15,
    ends: "succeeded",
    reply: readOnce("notes.md"),
    job: { deliver: { file: "out/{{run}}.md" } },
  },
  denied: { each: 5, ends: "tool_denied", reply: readOnce("../runleash.yaml") },
  looping: {
    each: 5,
    ends: "max_turns",
    reply: () => call("Glob", { pattern: "*" }),
    job: { limits: { turns: 2 } },
  },
  costly: {
    each: 4,
    ends: "max_budget",
    reply: () => ({ ...call("Glob", { pattern: "*" }), usage: { output: 2000 } }),
    job: { limits: { usd: 0.01 } },
  },
  refused: { each: 5, ends: "api", reply: () => ({ status: 400 }) },
  invented: {
    each: 4,
    ends: "expectation",
    reply: () => "Sales were 12,345.",
    job: { expect: { figures: true } },
  },
  unrendered: { each: 5, ends: "render", reply: () => "Done.", job: { render: shell("exit 3") } },
  hanging: { each: 2, ends: "timeout", reply: never, job: { limits: { time: "2s" } } },
  lingering: {
    each: 5,
    ends: "succeeded",
    reply: () => "Done.",
    job: { mcp: { crm: { ...stdioMcpServer({ linger: true, tools: { get: {} } }), tools: ["get"] } } },
  },
  unprepared: { each: 15, ends: "prepare", job: { prepare: shell("echo broken >&2; exit 1") } },
  killed: { each: 10, ends: "prepare", job: { prepare: shell("kill -9 $$") } },
  stuck: { each: 5, ends: "prepare", job: { prepare: shell("sleep 600", { timeout: "200ms" }) } },
  orphaning: {
    each: 20,
    ends: "skipped",
    job: { prepare: shell("setsid sleep 600 & exit 0", { skip: [0] }) },
  },
};

export async function measure() {
  const project = await soakProject();
  const daemon = await startDaemon(project);
  const samples = [];
  while (samples.length < WAVES) {
    const names = Object.entries(KINDS).flatMap(([name, { each }]) => Array(each).fill(name));
    await Promise.all(names.map((name) => post(daemon, name, { body: "word ".repeat(1400) })));
    while (project.countRuns("finished_at is null") > 0) await sleep(200);
    await sleep(500);
    const [told] = await Promise.all([daemon.logs(/^heap /), daemon.signal("SIGUSR2")]);
    samples.push({
      heap: Number(told.split(" ")[1]),
      megabytes: megabytes(daemon.pid),
      files: openFiles(daemon.pid),
    });
    console.error(`${project.countRuns()} runs: ${JSON.stringify(samples.at(-1))}`);
  }

  // The first quarter is the warm-up. Medians, since garbage and idle connections come and go.
  const lastAndSecondQuarter = (key) =>
    [samples.slice(-WAVES / 4), samples.slice(WAVES / 4, WAVES / 2)].map((some) =>
      median(some.map((one) => one[key])),
    );
  const asExpected = Object.entries(KINDS).map(
    ([job, { ends }]) => `job = '${job}' and '${ends}' = coalesce(reason, status)`,
  );
  const soak = `Soak of ${project.countRuns().toLocaleString("en-US")} runs`;
  return [
    beside(`${soak}: live heap MB, last quarter against second`, lastAndSecondQuarter("heap"), atMost(1.1)),
    beside(
      `${soak}: resident MB, last quarter against second`,
      lastAndSecondQuarter("megabytes"),
      atMost(1.1),
    ),
    beside(`${soak}: open files, last quarter against second`, lastAndSecondQuarter("files"), atMost(1.1)),
    alone(
      `${soak}: processes left beside the daemon`,
      processesWith(`TMPDIR=${project.env.TMPDIR}`) - 1,
      atMost(0),
    ),
    alone(`${soak}: temporary files left`, readdirSync(project.env.TMPDIR).length, atMost(0)),
    alone(
      `${soak}: runs with the wrong outcome`,
      project.countRuns(`not (${asExpected.join(" or ")})`),
      atMost(0),
    ),
  ];
}

async function soakProject() {
  const { env } = await startModel(({ text, turn }) => KINDS[/Be (\w+)\./.exec(text)[1]].reply(turn));
  const jobs = Object.entries(KINDS).map(([name, { job }]) => [
    name,
    { on: { webhook: WEBHOOK }, workdir: "site", ...job },
  ]);
  return makeProject({
    settings: { channels: { ops: { type: "command", run: ["true"] } } },
    jobs: Object.fromEntries(jobs),
    files: { "task.md": "Be {{job}}.", "site/notes.md": "A note." },
    env: {
      ...env,
      NODE_OPTIONS: `--expose-gc --import=data:text/javascript,${encodeURIComponent(TELL_HEAP)}`,
    },
  });
}
