import { EventEmitter } from "node:events";
import type { Project } from "../config/project.ts";
import { loadProjectBase } from "../config/project-base.ts";
import type { Log, Runtime } from "../runtime.ts";
import type { Db } from "../store/db.ts";
import { openStore } from "../store/open.ts";

/** For what needs only the store: it works even when every job file is broken. */
export async function withStore<Result>(folder: string, work: (db: Db) => Promise<Result>): Promise<Result> {
  const db = await openStore(loadProjectBase(folder));
  return work(db).finally(() => db.destroy());
}

/** Imported late, since building the jobs' schemas is a tenth of the time of `runs`. */
export async function loadJobsToo(folder: string): Promise<Project> {
  return (await import("../config/project.ts")).loadProject(folder);
}

export async function withRuntime<Result>(
  folder: string,
  log: Log,
  work: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const project = await loadJobsToo(folder);
  const db = await openStore(project);
  return work({ project, db, log, nudges: new EventEmitter() }).finally(() => db.destroy());
}
