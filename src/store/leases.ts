import { sql } from "kysely";
import { DAY } from "../time.ts";
import type { Db } from "./db.ts";

// PostgreSQL only. Every time here is by the database's clock, the one that all nodes share.

/** While it has not expired, its process may be running runs. */
export interface LeasesTable {
  owner: string;
  renewed_at: number;
  expires_at: number;
}

const NOW = sql<number>`cast(extract(epoch from statement_timestamp()) * 1000 as bigint)`;

/**
 * Takes or renews a lease, and returns the time. Its process stops its runs `patience` after the last renewal,
 * and it expires twice as late. If nobody has renewed for a while, it is the database that was away:
 * the leases that stood then get time to be renewed, so that the first node back does not bury the others.
 */
export async function renewLease(db: Db, owner: string, patience: number): Promise<number> {
  await sql`
    update leases set expires_at = ${NOW} + ${patience}
    from (select max(renewed_at) as at from leases) as last_contact
    where last_contact.at < ${NOW} - ${patience / 2}
      and expires_at between last_contact.at and ${NOW} + ${patience}`.execute(db);
  const times = { renewed_at: NOW, expires_at: sql<number>`${NOW} + ${2 * patience}` };
  const { renewed_at } = await db
    .insertInto("leases")
    .values({ owner, ...times })
    .onConflict((conflict) => conflict.column("owner").doUpdateSet(times))
    .returning("renewed_at")
    .executeTakeFirstOrThrow();
  return renewed_at;
}

/** By owner. `silence` is the time since the last renewal. */
export async function readLeases(db: Db): Promise<Map<string, LeasesTable & { silence: number }>> {
  const rows = await db
    .selectFrom("leases")
    .selectAll()
    .select(sql<number>`${NOW} - renewed_at`.as("silence"))
    .execute();
  return new Map(rows.map((lease) => [lease.owner, lease]));
}

/** Also drops what killed commands left long ago. A node's lease stays: it says when the node was last heard. */
export async function endLease(db: Db, owner: string): Promise<void> {
  await sql`
    delete from leases where owner = ${owner}
      or (expires_at < ${NOW} - ${DAY} and not exists (select 1 from nodes where nodes.owner = leases.owner))`.execute(
    db,
  );
}
