// Webhooks per second, beside Debian's `webhook` running /bin/true.
import { rmSync } from "node:fs";
import { startDaemon } from "./support/daemon.js";
import { makeProject } from "./support/project.js";
import { atLeast, beside } from "./support/rows.js";
import { REPOSITORY } from "./support/source.js";
import { inTurns } from "./support/timing.js";
import { SECRET, sign, startWebhookServer, WEBHOOK } from "./support/webhooks.js";

const ROUNDS = 7;
const SECONDS = 3;
const MOST_REQUESTS = 300_000;

const SCENARIOS = [
  { name: "Signed 7 KB webhooks per second", key: SECRET, times: 3 },
  { name: "Forged webhooks refused per second", key: "another-secret", times: 2 },
];

export async function measure() {
  const project = makeProject({
    settings: { dashboard: false },
    jobs: { bench: { on: { webhook: WEBHOOK } } },
  });
  const rows = [];
  for (const { name, key, times } of SCENARIOS) {
    writeRequests(project, key);
    const rates = await inTurns([rateOfRunleash, rateOfWebhook], ROUNDS, (rate) =>
      rate(project, key === SECRET),
    );
    rows.push(beside(`${name}, against \`webhook\``, rates, atLeast(times)));
  }
  return rows;
}

/** The bodies differ only in a number at the end, so wrk needs just their start and a list of signatures. */
function writeRequests(project, key) {
  const fields = Array.from({ length: 100 }, (_, n) => [
    `field_${n}`,
    `https://example.com/${"x".repeat(36)}`,
  ]);
  const event = { action: "opened", sender: { login: "octocat" }, issue: Object.fromEntries(fields) };
  const start = `${JSON.stringify(event).slice(0, -1)},"n":`;
  const signatures = Array.from({ length: MOST_REQUESTS }, (_, n) => sign(`${start}${n + 1}}`, key));
  project.write("requests.txt", [start, ...signatures].join("\n"));
}

/** It is told to answer once /bin/true has run. By default it answers first, with nothing run or stored. */
async function rateOfWebhook(project, signed) {
  const hook = { "execute-command": "/bin/true", "include-command-output-in-response": true };
  return (await load(await startWebhookServer(project, hook), project, signed)).rate;
}

/** The whole daemon, with the job paused so that no agent starts. */
async function rateOfRunleash(project, signed) {
  await project.runleash("pause", "bench");
  const { requests, rate } = await load(await startDaemon(project), project, signed);
  const stored = project.countRuns();
  rmSync(project.path(".runleash"), { recursive: true });
  if (signed ? stored < requests : stored > 0) throw new Error(`${requests} answers, but ${stored} runs`);
  return rate;
}

/** Warms up a server, measures it, and ends it. */
async function load({ url, stop }, project, signed) {
  async function wrk(seconds, first) {
    const options = ["-t1", "-c64", `-d${seconds}s`, "-s", `${REPOSITORY}bench/webhooks.lua`];
    const { stdout } = await project.exec("wrk", [...options, `${url}/hooks/bench`, String(first)]);
    return JSON.parse(stdout.split("\n").at(-1));
  }
  const warmUp = await wrk(1, 1);
  const { requests, refused, seconds } = await wrk(SECONDS, MOST_REQUESTS / 4);
  await stop();
  if (refused !== (signed ? 0 : requests)) throw new Error(`${refused} of ${requests} were refused`);
  return { requests: warmUp.requests + requests, rate: requests / seconds };
}
