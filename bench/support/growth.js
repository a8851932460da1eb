import { cpSync, rmSync } from "node:fs";
import { signIn, startDaemon } from "./daemon.js";
import { atMost, beside } from "./rows.js";
import { inTurns, timed } from "./timing.js";

/** For work that the size should not touch, and for work that must go through all of it. Both allow for noise. */
export const FLAT = atMost(1.5);
export const LINEAR = atMost(12);

/**
 * Times each action on a project of ten times the usual size, and of the usual size.
 * An action is [name, target, sample], where `sample(project)` gives ms. Each finds the store as `setUp` left it.
 */
export async function growth({ of, usual, setUp, rounds = 3 }, actions) {
  const projects = [];
  for (const size of [usual * 10, usual]) {
    const project = { ...(await setUp(size)), size };
    await project.runleash("runs"); // It makes the store, if nothing has.
    cpSync(project.path(".runleash"), project.path("../saved"), { recursive: true });
    projects.push(project);
  }
  const sizes = `${(usual * 10).toLocaleString("en-US")} ${of} against ${usual.toLocaleString("en-US")}`;
  const rows = [];
  for (const [name, target, sample] of actions) {
    const times = await inTurns(projects, rounds, async (project) => sample(await restored(project)));
    rows.push(beside(`${sizes}: ${name}, ms`, times, target));
  }
  return rows;
}

/** An action that types a command. RUN stands for `project.run`. */
export function command(words, target) {
  const args = ({ run }) => words.split(" ").map((word) => (word === "RUN" ? run : word));
  return [`\`${words}\``, target, (project) => timed(() => project.runleash(...args(project)))];
}

/** An action on a daemon that is started for it. */
export function onDaemon(name, target, sample) {
  async function sampleOnDaemon(project) {
    const daemon = await startDaemon(project);
    return Promise.resolve(sample(daemon, project)).finally(daemon.stop);
  }
  return [name, target, sampleOnDaemon];
}

export const start = (target) => onDaemon("`start`", target, ({ startedIn }) => startedIn);

export function page(path, target) {
  return onDaemon(`the page \`${path}\``, target, async (_, project) => {
    const open = await signIn(project);
    const [time] = await inTurns([path.replace("RUN", project.run)], 15, (path) => timed(() => open(path)));
    return time;
  });
}

async function restored(project) {
  rmSync(project.path(".runleash"), { recursive: true });
  cpSync(project.path("../saved"), project.path(".runleash"), { recursive: true });
  // Or the action's first commit would wait for the copy to reach the disk.
  await project.exec("sync", [project.path(".runleash/runleash.db")]);
  return project;
}
