import { onTestFinished } from "vitest";
import { loadProject } from "../../src/config/project.ts";
import { writeFiles } from "./project.ts";

/** Starts a background part, and stops it when the test ends. */
export async function started(start, runtime) {
  const service = await start(runtime);
  onTestFinished(() => service.stop());
  return service;
}

export function runsOf({ db }, job) {
  const runs = db.selectFrom("runs").selectAll().orderBy("seq");
  return (job ? runs.where("job", "=", job) : runs).execute();
}

export async function signalsOf({ db }) {
  const rows = await db.selectFrom("signals").select("signal").orderBy("seq").execute();
  return rows.map(({ signal }) => JSON.parse(signal));
}

/** Stands in for the queue: moves every run in one status on. */
export function moveRuns({ db }, from, values) {
  return db.updateTable("runs").set(values).where("status", "=", from).execute();
}

/** Rewrites a job's file and reloads the project. */
export function editJob(runtime, name, job) {
  writeFiles(runtime.project.root, { [`jobs/${name}.yaml`]: { prompt: "prompts/task.md", ...job } });
  runtime.project = loadProject(runtime.project.root, {});
}
