import { existsSync, renameSync } from "node:fs";
import type { ProjectBase } from "../config/project-base.ts";
import { canWrite } from "../config/rights.ts";
import { Refusal } from "../errors.ts";
import { loneMember } from "../queue/member.ts";
import { recoverOrphans } from "../queue/recovery.ts";
import type { Runtime } from "../runtime.ts";
import { assignToNode, copyTables, hasRealRuns } from "../store/copy.ts";
import { type Db, transact } from "../store/db.ts";
import { nodeOf } from "../store/node-name.ts";
import { otherNodes, writeNode } from "../store/nodes.ts";
import { sqlitePath } from "../store/open.ts";
import { takeDaemonLock } from "../store/presence.ts";
import { ownedRuns } from "../store/runs.ts";
import { openSqlite } from "../store/sqlite.ts";
import { profileOf } from "./profile.ts";

export interface Imported {
  /** By table. */
  rows: Record<string, number>;
  /** Where the SQLite file now is. */
  kept: string;
}

/** Copies this machine's SQLite state into PostgreSQL, all or nothing, and sets the file aside. */
export async function importState(runtime: Runtime): Promise<Imported> {
  const { stateFolder } = runtime.project;
  const path = sqlitePath(stateFolder);
  if (!existsSync(path)) throw new Refusal(`There is nothing to import: ${path} does not exist.`);
  const lock = takeDaemonLock(stateFolder);
  try {
    const source = await openSqlite(path);
    const rows = await copyState(source, runtime).finally(() => source.destroy());
    const kept = `${path}.imported`;
    renameSync(path, kept);
    return { rows, kept };
  } finally {
    await lock.stop();
  }
}

async function copyState(source: Db, runtime: Runtime): Promise<Imported["rows"]> {
  const { db, project } = runtime;
  const alone = { ...runtime, db: source };
  const member = loneMember(alone);
  await recoverOrphans(alone, member).finally(member.stop);
  return transact(source, (source) =>
    transact(db, async (db) => {
      if ((await ownedRuns(source)).length > 0)
        throw new Refusal("A runleash command is running a job here. Wait for it to end.");
      if ((await hasRealRuns(db)) || (await otherNodes(db, project)).length > 0)
        throw new Refusal("The database is already in use. Import into a new one, before any node starts.");
      const rows = await copyTables(source, db);
      const node = nodeOf(project);
      const writers = [...project.jobs.values()].filter((job) => job.workdir && canWrite(job));
      await writeNode(db, { id: node, owner: null, ...profileOf(project) });
      await assignToNode(
        db,
        node,
        writers.map(({ name }) => name),
      );
      return rows;
    }),
  );
}

/** Starting afresh beside an old state would drop its queue, its spend and its memory of duplicates. */
export async function refuseIfLeftBehind({ stateFolder }: ProjectBase): Promise<void> {
  const path = sqlitePath(stateFolder);
  if (!existsSync(path)) return;
  const db = await openSqlite(path);
  if (!(await hasRealRuns(db).finally(() => db.destroy()))) return;
  throw new Refusal(
    `${path} holds runs from before \`database\` was set. Copy them over with \`runleash cluster import\`, or move that file away to do without them.`,
  );
}
