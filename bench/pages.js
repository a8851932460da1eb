// How fast each page answers with 100,000 stored runs, against 100.
import { signIn, startDaemon } from "./support/daemon.js";
import { atMost, beside } from "./support/rows.js";
import { runId, sampleProject } from "./support/sample.js";
import { inTurns, timed } from "./support/timing.js";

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

export async function measure() {
  const dashboards = [];
  for (const runs of [100_000, 100]) {
    const project = await sampleProject(runs);
    await startDaemon(project);
    dashboards.push(await signIn(project));
  }
  const rows = [];
  for (const [name, path] of Object.entries(PAGES)) {
    const times = await inTurns(dashboards, 61, (open) => timed(() => open(path)));
    rows.push(beside(`100,000 runs against 100: ${name}, ms`, times, atMost(1.5)));
  }
  return rows;
}
