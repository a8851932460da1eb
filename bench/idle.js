// A daemon with nothing to do: 100 jobs of mixed triggers, with the listener and the dashboard open.
import { setTimeout as sleep } from "node:timers/promises";
import { signIn, startDaemon } from "./support/daemon.js";
import { makeProject, mixedJobs } from "./support/project.js";
import { alone, atMost } from "./support/rows.js";
import { cpuTime, megabytes } from "./support/usage.js";
import { WEBHOOK } from "./support/webhooks.js";

const SETTLE = 30_000;
/** Long enough to hold a turn of every background loop but the hourly one. */
const WATCH = 120_000;

export async function measure() {
  const [unseen, seen] = [1, 2].map(() => makeProject(mixedJobs(100, WEBHOOK)));
  const [{ pid }, visited] = [await startDaemon(unseen), await startDaemon(seen)];
  const open = await signIn(seen);
  for (const page of ["/", "/runs", "/spend", "/metrics"]) await open(page);
  await sleep(SETTLE);
  const before = cpuTime(pid);
  await sleep(WATCH);
  const share = (cpuTime(pid) - before) / WATCH;
  if (unseen.countRuns() > 0) throw new Error("The daemon was not idle.");
  return [
    alone("Idle with 100 jobs, resident MB", megabytes(pid), atMost(100)),
    alone("The same after a visit to the dashboard and /metrics", megabytes(visited.pid), atMost(100)),
    alone("Idle with 100 jobs, % of a core", share * 100, atMost(0.2)),
  ];
}
