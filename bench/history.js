// How fast each page, `status` and `runs` answer with 100,000 stored runs, against 100. Run with: node bench/history.js
import { fileURLToPath } from "node:url";
import { runId, startSampleDaemon } from "./sample-daemon.js";

const TARGET = 1.5;

const PAGES = {
  overview: "/",
  runs: "/runs",
  "older runs": "/runs?before=60",
  "runs of a job and status": "/runs?job=triage&status=succeeded",
  "runs of a new item": "/runs?job=ads-weekly&item=elm",
  "runs with a status that only other jobs have": "/runs?job=triage&status=skipped",
  "runs of a new item, by status": "/runs?job=ads-weekly&item=elm&status=succeeded",
  "a run": `/runs/${runId(50)}`,
  spend: "/spend",
  webhooks: "/webhooks",
  metrics: "/metrics",
};

async function signedIn(daemon) {
  const { headers } = await fetch(daemon.link, { redirect: "manual" });
  const cookie = headers.get("set-cookie").split(";")[0];
  async function open(path) {
    const response = await fetch(new URL(path, daemon.link), { headers: { cookie } });
    const body = await response.text();
    if (!response.ok) throw new Error(`${path}: ${body}`);
  }
  return { ...daemon, open };
}

/** Medians in ms. The two stores take turns, so that the machine's load falls on both. */
async function compare(measure, stores, rounds, act) {
  const times = stores.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, store] of stores.entries()) {
      const began = performance.now();
      await act(store);
      times[index].push(performance.now() - began);
    }
  }
  const [ours, baseline] = times.map((all) => all.sort((a, b) => a - b)[rounds >> 1]);
  const ratio = ours / baseline;
  return {
    measure: `${measure}, 100,000 runs against 100`,
    ours: `${ours.toFixed(1)} ms`,
    baseline: `${baseline.toFixed(1)} ms`,
    ratio: Number(ratio.toFixed(2)),
    target: `at most ${TARGET}`,
    met: ratio <= TARGET,
  };
}

export async function measure() {
  const daemons = [];
  try {
    for (const runs of [100_000, 100]) daemons.push(await startSampleDaemon(runs));
    const stores = await Promise.all(daemons.map(signedIn));
    const rows = [];
    for (const [name, path] of Object.entries(PAGES)) {
      rows.push(await compare(`Page: ${name}`, stores, 61, ({ open }) => open(path)));
    }
    for (const command of ["status", "runs"]) {
      rows.push(await compare(`runleash ${command}`, stores, 9, ({ runleash }) => runleash(command)));
    }
    return rows;
  } finally {
    await Promise.all(daemons.map(({ stop }) => stop()));
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.table(await measure());
