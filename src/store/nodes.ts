import type { ProjectBase } from "../config/project-base.ts";
import { type Db, inChunks, transact } from "./db.ts";
import { nodeOf } from "./node-name.ts";

// The machines that share a store. With SQLite there are none.

export interface NodesTable {
  id: string;
  /** The lease of its daemon; null once that has stopped in good order. */
  owner: string | null;
  /** JSON: a Profile. */
  profile: string;
}

/** Every version of a job that a node has had. */
export interface JobVersionsTable {
  job: string;
  fingerprint: string;
  node: string;
}

/** What a node tells the others of its project. */
export interface Profile {
  concurrency: number;
  /** The machine's, if a schedule depends on it. */
  timezone: string | null;
  channels: string[];
  /** The channels that results go to. */
  clients: string[];
  /** Each job's fingerprint. */
  jobs: Record<string, string>;
}

export type StoredNode = Pick<NodesTable, "id" | "owner"> & Profile;

export async function readNodes(db: Db): Promise<StoredNode[]> {
  const rows = await db.selectFrom("nodes").selectAll().orderBy("id").execute();
  return rows.map(({ id, owner, profile }) => ({ id, owner, ...JSON.parse(profile) }));
}

/** The others that have not stopped, and so may still need what this project has dropped. */
export async function otherNodes(db: Db, project: ProjectBase): Promise<StoredNode[]> {
  const self = nodeOf(project);
  return (await readNodes(db)).filter(({ id, owner }) => owner !== null && id !== self);
}

export function writeNode(db: Db, { id, owner, ...profile }: StoredNode): Promise<void> {
  const content = { owner, profile: JSON.stringify(profile) };
  const versions = Object.entries(profile.jobs).map(([job, fingerprint]) => ({ job, fingerprint, node: id }));
  return transact(db, async (db) => {
    await db
      .insertInto("nodes")
      .values({ id, ...content })
      .onConflict((conflict) => conflict.column("id").doUpdateSet(content))
      .execute();
    for (const chunk of inChunks(versions)) {
      await db
        .insertInto("job_versions")
        .values(chunk)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  });
}

export async function markStopped(db: Db, owner: string): Promise<void> {
  await db.updateTable("nodes").set({ owner: null }).where("owner", "=", owner).execute();
}

export async function deleteNode(db: Db, id: string): Promise<void> {
  await db.deleteFrom("nodes").where("id", "=", id).execute();
  await db.deleteFrom("job_versions").where("node", "=", id).execute();
}

export async function nodesThatHad(db: Db, job: string, fingerprint: string): Promise<string[]> {
  const rows = await db
    .selectFrom("job_versions")
    .select("node")
    .where((version) => version.and({ job, fingerprint }))
    .execute();
  return rows.map(({ node }) => node);
}
