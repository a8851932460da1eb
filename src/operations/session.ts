import { EventEmitter } from "node:events";
import { loadProject, loadProjectBase } from "../config/project.ts";
import type { Log, Runtime } from "../runtime.ts";
import type { Db } from "../store/db.ts";
import { openStore } from "../store/open.ts";

/** For what needs only the store: it works even when every job file is broken. */
export async function withStore<Result>(folder: string, work: (db: Db) => Promise<Result>): Promise<Result> {
  const db = await openStore(loadProjectBase(folder));
  return work(db).finally(() => db.destroy());
}

export async function withRuntime<Result>(
  folder: string,
  log: Log,
  work: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const project = loadProject(folder);
  const db = await openStore(project);
  return work({ project, db, log, nudges: new EventEmitter() }).finally(() => db.destroy());
}
