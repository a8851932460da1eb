import { sql } from "kysely";
import { Refusal } from "../errors.ts";
import { type Db, transact } from "./db.ts";
import { alertTables } from "./migrations/001-alerts.ts";
import { clusterTables } from "./migrations/001-cluster.ts";
import { runTables } from "./migrations/001-runs.ts";
import { timerTables } from "./migrations/001-timers.ts";
import { webhookTables } from "./migrations/001-webhooks.ts";
import type { ColumnTypes, Ddl } from "./migrations/ddl.ts";

/** One entry per store version. A released entry is never edited: a change is a new entry. */
const VERSIONS: Ddl[][] = [[runTables, alertTables, webhookTables, timerTables, clusterTables]];

export async function migrate(db: Db, types: ColumnTypes): Promise<void> {
  await sql`create table if not exists store_version (version integer primary key)`.execute(db);
  if ((await versionOf(db)) === VERSIONS.length) return;
  await sql`insert into store_version select 0 where not exists (select 1 from store_version) on conflict do nothing`.execute(
    db,
  );
  await transact(db, async (db) => {
    const version = await versionOf(db);
    if (version > VERSIONS.length)
      throw new Refusal("This state was written by a newer runleash. Upgrade to open it.");
    for (const statement of VERSIONS.slice(version)
      .flat()
      .flatMap((ddl) => ddl(types))) {
      await sql.raw(statement.replace(/\btext\b/g, types.text)).execute(db);
    }
    await db.updateTable("store_version").set({ version: VERSIONS.length }).execute();
  });
}

async function versionOf(db: Db): Promise<number> {
  return (await db.selectFrom("store_version").select("version").executeTakeFirst())?.version ?? 0;
}
