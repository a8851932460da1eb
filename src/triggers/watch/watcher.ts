import { startLoop } from "../../loop.ts";
import type { Runtime, Service } from "../../runtime.ts";
import { transact } from "../../store/db.ts";
import { nodeOf } from "../../store/node-name.ts";
import { reportStandingProblems } from "../../store/standing-problems.ts";
import { busyJobs } from "../../store/trigger-runs.ts";
import { forgetWatch, readWatches } from "../../store/watched-files.ts";
import { SECOND } from "../../time.ts";
import { problemReporter } from "../problem-reporter.ts";
import { forbiddenPaths } from "./forbidden.ts";
import { JobWatcher } from "./job-watcher.ts";
import { limitProblem } from "./problems.ts";
import type { SelectionRules } from "./selection.ts";
import { subjectOf } from "./watch.ts";

const ASK_STORE_EVERY = 2 * SECOND;
const CHECK_EVERY = 30 * SECOND;

export async function startWatchers(runtime: Runtime): Promise<Service> {
  const { db, log, nudges, project } = runtime;
  const machine = nodeOf(project);
  const earlier = await readEarlierRules(runtime, machine);
  const forbidden = forbiddenPaths(project);
  // Nobody can say where a broken job keeps its secrets, so what was forbidden stays so.
  if (project.broken.size > 0) forbidden.push(...[...earlier.values()].flatMap((rules) => rules.forbidden));

  const watchers = new Map<string, JobWatcher>();
  const release = (job: string) => watchers.get(job)?.release();
  const stopWatchers = async () => {
    nudges.off("settled", release);
    await Promise.all([...watchers.values()].map((watcher) => watcher.stop()));
  };
  nudges.on("settled", release);
  try {
    for (const job of project.jobs.values()) {
      const trigger = job.on.watch;
      if (!trigger) continue;
      const watch = { job, trigger, key: { machine, job: job.name }, projectRoot: project.root };
      const rules = {
        paths: trigger.paths,
        ignore: trigger.ignore,
        forbidden: [...new Set(forbidden)].sort(),
      };
      const watcher = new JobWatcher(runtime, watch, rules);
      watchers.set(job.name, watcher);
      await watcher.start(earlier.get(job.name));
    }
  } catch (error) {
    await stopWatchers();
    throw error;
  }

  const reportLimit = problemReporter(runtime, subjectOf({ machine }));
  const loops = [
    startLoop("watchers", ASK_STORE_EVERY, log, async () => {
      const all = [...watchers.values()];
      const code = all.find(({ lookout }) => lookout.exhausted)?.lookout.exhausted;
      await reportLimit(code ? [limitProblem(subjectOf({ machine }), code)] : []);
      // A run that ends in another process, or is cancelled before it starts, sends no nudge.
      const waiting = all.filter(({ isWaiting }) => isWaiting).map(({ watch }) => watch.job.name);
      if (waiting.length === 0) return;
      const busy = await busyJobs(db, machine, waiting);
      for (const job of waiting) if (!busy.has(job)) release(job);
    }),
    startLoop("watched folders", CHECK_EVERY, log, async () => {
      for (const watcher of watchers.values()) watcher.check();
    }),
  ];
  return {
    async stop() {
      await Promise.all(loops.map((loop) => loop.stop()));
      await stopWatchers();
    },
  };
}

/** What each job watched before this start. A job that is gone is forgotten; one with an error is not. */
function readEarlierRules({ db, project }: Runtime, machine: string): Promise<Map<string, SelectionRules>> {
  return transact(db, async (db) => {
    const rules = new Map<string, SelectionRules>();
    for (const [job, selection] of await readWatches(db, machine)) {
      if (project.jobs.get(job)?.on.watch || project.broken.has(job)) rules.set(job, JSON.parse(selection));
      else {
        await forgetWatch(db, { machine, job });
        await reportStandingProblems(db, subjectOf({ machine, job }), []);
      }
    }
    return rules;
  });
}
