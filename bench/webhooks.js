// Webhooks per second, beside Debian's `webhook` running /bin/true. Needs `webhook` and `wrk`, and a build.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { execa } from "execa";

const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));
const LOAD_SCRIPT = fileURLToPath(new URL("webhooks.lua", import.meta.url));
const SECRET = "a-secret-for-the-benchmark";
const ROUNDS = 3;
const SECONDS = 3;
const MOST_REQUESTS = 300_000;

const SCENARIOS = [
  { measure: "Signed 7 KB webhooks per second", key: SECRET, target: 3 },
  { measure: "Forged webhooks refused per second", key: "another-secret", target: 2 },
];

export async function measure() {
  const rows = [];
  for (const { measure, key, target } of SCENARIOS) {
    const folder = mkdtempSync(join(tmpdir(), "runleash-bench-"));
    try {
      writeRequests(folder, key);
      const rounds = [];
      while (rounds.length < ROUNDS) {
        const baseline = await rateOfWebhook(folder, key === SECRET);
        const ours = await rateOfRunleash(folder, key === SECRET);
        rounds.push({ ours, baseline, ratio: ours / baseline });
      }
      const median = rounds.sort((a, b) => a.ratio - b.ratio)[Math.floor(ROUNDS / 2)];
      rows.push({ measure, ...median, target: `at least ${target} times`, met: median.ratio >= target });
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
  return rows;
}

/** The bodies differ only in a number at the end, so wrk needs just their start and a list of signatures. */
function writeRequests(folder, key) {
  const fields = Array.from({ length: 100 }, (_, n) => [
    `field_${n}`,
    `https://example.com/${"x".repeat(36)}`,
  ]);
  const event = { action: "opened", sender: { login: "octocat" }, issue: Object.fromEntries(fields) };
  const start = `${JSON.stringify(event).slice(0, -1)},"n":`;
  const signatures = Array.from({ length: MOST_REQUESTS }, (_, n) =>
    createHmac("sha256", key)
      .update(`${start}${n + 1}}`)
      .digest("hex"),
  );
  writeFileSync(join(folder, "requests.txt"), [start, ...signatures].join("\n"));
}

/** It is told to answer once /bin/true has run. By default it answers first, with nothing run or stored. */
async function rateOfWebhook(folder, signed) {
  const parameter = { source: "header", name: "X-Hub-Signature-256" };
  const rule = { match: { type: "payload-hmac-sha256", secret: SECRET, parameter } };
  const hooks = join(folder, "hooks.json");
  writeFileSync(
    hooks,
    JSON.stringify([
      {
        id: "bench",
        "execute-command": "/bin/true",
        "include-command-output-in-response": true,
        "trigger-rule": rule,
      },
    ]),
  );
  const port = await freePort();
  const server = execa("webhook", ["-hooks", hooks, "-ip", "127.0.0.1", "-port", port], { reject: false });
  return (await load(server, port, folder, signed)).rate;
}

/** The whole daemon, with the job paused so that no agent starts. */
async function rateOfRunleash(folder, signed) {
  const project = mkdtempSync(join(folder, "project-"));
  const port = await freePort();
  const webhook = { from: "github", secret: { env: "SECRET" }, events: "issues", backlog: MOST_REQUESTS };
  mkdirSync(join(project, "jobs"));
  writeFileSync(join(project, "runleash.yaml"), `listen: 127.0.0.1:${port}\ndashboard: false\n`);
  writeFileSync(join(project, "jobs/bench.yaml"), JSON.stringify({ on: { webhook }, prompt: "prompt.md" }));
  writeFileSync(join(project, "prompt.md"), "Say hello.");
  const runleash = execa({ cwd: project, extendEnv: false, env: { HOME: folder, SECRET } });
  await runleash(process.execPath, [MAIN, "pause", "bench"]);
  const daemon = runleash(process.execPath, [MAIN, "start"], { reject: false });
  const { requests, rate } = await load(daemon, port, folder, signed);

  const db = new Database(join(project, ".runleash/runleash.db"));
  const stored = db.prepare("select count(*) from runs").pluck().get();
  db.close();
  rmSync(project, { recursive: true });
  if (signed ? stored < requests : stored > 0) throw new Error(`${requests} answers, but ${stored} runs`);
  return rate;
}

/** Warms up a server that is starting, measures it, and ends it. */
async function load(server, port, folder, signed) {
  try {
    const url = `http://127.0.0.1:${port}`;
    await untilListening(url, server);
    const wrk = async (seconds, first) => {
      const args = ["-t1", "-c64", `-d${seconds}s`, "-s", LOAD_SCRIPT, `${url}/hooks/bench`, String(first)];
      return JSON.parse((await execa("wrk", args, { cwd: folder })).stdout.split("\n").at(-1));
    };
    const warmUp = await wrk(1, 1);
    const { requests, refused, seconds } = await wrk(SECONDS, MOST_REQUESTS / 4);
    if (refused !== (signed ? 0 : requests)) throw new Error(`${refused} of ${requests} were refused`);
    return { requests: warmUp.requests + requests, rate: Math.round(requests / seconds) };
  } finally {
    server.kill();
    await server;
  }
}

async function untilListening(url, server) {
  while (!(await fetch(url).catch(() => false))) {
    const ended = await Promise.race([server, sleep(50)]);
    if (ended) throw new Error(ended.message);
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}
