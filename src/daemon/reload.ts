import { isDeepStrictEqual } from "node:util";
import { checkChain } from "../config/chain-checks.ts";
import { loadProject, type Project } from "../config/project.ts";
import { findSettingsFile } from "../config/project-base.ts";
import { readText, stampOfFile } from "../config/read-file.ts";
import { messageOf, UsageError } from "../errors.ts";
import { startLoop } from "../loop.ts";
import type { Runtime, Service } from "../runtime.ts";
import type { Db } from "../store/db.ts";
import { recordLoadedFiles } from "../store/loaded-files.ts";
import { nodeOf } from "../store/node-name.ts";
import { reloadRequests } from "../store/reload-requests.ts";
import { reportStandingProblems } from "../store/standing-problems.ts";
import { SECOND } from "../time.ts";
import { counted } from "../words.ts";

const FIXED_AT_START = ["listen", "dashboard", "state", "database", "lease"] as const;

/** Reloads when asked, and when `.env` or a `for_each` list is saved, so that no key or client waits for a reload. */
export function startReloader(
  runtime: Runtime,
  restartTriggers: () => Promise<void>,
): Service & { reload(): Promise<void> } {
  const { db, log, nudges } = runtime;
  let asked = 0;
  let answered = 0;
  let followed = followedStamp(runtime.project);

  const loop = startLoop("reload", SECOND, log, async () => {
    const requests = reloadRequests(runtime.project.stateFolder);
    if (asked === answered && requests.length === 0 && followed === followedStamp(runtime.project)) return;
    const answering = asked;
    let problem: string | undefined;
    // Taken before anything is awaited, so that a save during this reload brings another.
    followed = followedStamp(runtime.project);
    try {
      const { project, needRestart } = reloadProject(runtime.project);
      runtime.project = project;
      followed = followedStamp(project);
      if (needRestart.length > 0)
        log.warn(`The change to ${needRestart.join(" and ")} takes effect at the next start.`);
      await restartTriggers();
    } catch (error) {
      problem = messageOf(error);
    }
    await reportProject(db, runtime.project, problem);
    answered = answering;
    for (const answer of requests) answer();
    log.info(`${problem ? "reload failed" : "reloaded"}: ${countJobs(runtime.project)}`);
    nudges.emit("signalled");
    nudges.emit("queued");
  });

  return {
    stop: loop.stop,
    reload() {
      asked++;
      loop.wake();
      return loop.idle();
    },
  };
}

export function countJobs({ jobs, broken }: Project): string {
  return `${counted(jobs.size, "job")}${broken.size > 0 ? `, ${broken.size} with errors` : ""}`;
}

/** Reads the project again. A job whose file is now broken stays as it was; throws if runleash.yaml is broken. */
function reloadProject(old: Project): { project: Project; needRestart: string[] } {
  const fresh = loadProject(old.root, old.secrets.processEnvironment);
  if (!hasSettings(old.root) && !isDeepStrictEqual(old.settings, fresh.settings)) {
    throw new UsageError(
      "runleash.yaml is empty or gone, as if it were caught halfway through a save. To go back to the defaults, restart.",
    );
  }
  const jobs = new Map([...[...old.jobs].filter(([name]) => fresh.broken.has(name)), ...fresh.jobs]);
  // Old and new files were never checked together: an old trusted job must not come to follow a new webhook.
  for (const [name, job] of jobs) {
    if (checkChain(job, jobs, [...jobs.keys()]).length > 0) jobs.delete(name);
  }
  const { listen, dashboard, state, database, lease } = old.settings;
  return {
    project: {
      ...fresh,
      jobs,
      stateFolder: old.stateFolder,
      settings: { ...fresh.settings, listen, dashboard, state, database, lease },
    },
    needRestart: FIXED_AT_START.filter((key) => !isDeepStrictEqual(old.settings[key], fresh.settings[key])),
  };
}

function hasSettings(root: string): boolean {
  const file = findSettingsFile(root);
  return file !== undefined && readText(root, file).trim() !== "";
}

/** Records what was read. Each broken file gets one alert, and a notice once it is mended. */
export async function reportProject(db: Db, project: Project, settingsError?: string): Promise<void> {
  await recordLoadedFiles(db, project);
  const problems = [...project.broken].map(([job, { message }]) => ({
    subject: `config:${job}`,
    title: project.jobs.has(job)
      ? `The file of ${job} has an error; the job runs as it did before`
      : `${job} is not running: its file has an error`,
    detail: message,
  }));
  if (settingsError)
    problems.push({
      subject: "config",
      title: "The reload failed; the jobs keep running",
      detail: settingsError,
    });
  await reportStandingProblems(
    db,
    "config",
    problems.map((problem) => ({ ...problem, cause: "invalid", command: "runleash check" })),
    nodeOf(project),
  );
}

/** Changes whenever `.env` or a `for_each` list is saved, even one whose error keeps its job from loading. */
function followedStamp({ root, jobs, broken }: Project): string {
  const atFault = [...broken.values()].flatMap(({ problems }) => problems.map(({ file }) => file));
  const files = new Set([
    ".env",
    ...[...jobs.values()].flatMap((job) => job.for_each ?? []),
    ...atFault.filter((file) => !file.startsWith("jobs/")),
  ]);
  return [...files].map((file) => stampOfFile(root, file)).join();
}
