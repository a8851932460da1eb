import { type Kysely, sql } from "kysely";
import type { Db } from "./db.ts";

// From SQLite to PostgreSQL. The tables are asked of SQLite, so none that is added later can be forgotten.

type Row = Record<string, unknown>;
type Untyped = Kysely<Record<string, Row>>;

const BATCH = { rows: 500, bytes: 8_000_000 };

export async function hasRealRuns(db: Db): Promise<boolean> {
  const real = db.selectFrom("runs").select("seq").where("mode", "!=", "rehearsal").limit(1);
  return (await real.executeTakeFirst()) !== undefined;
}

/** Replaces all that `target` holds. Returns how many rows each table has. */
export async function copyTables(source: Db, target: Db): Promise<Record<string, number>> {
  const [from, to] = [source, target] as unknown as [Untyped, Untyped];
  const counts: Record<string, number> = {};
  for (const { name, columns } of await source.introspection.getTables()) {
    if (name === "store_version") continue;
    let count = 0;
    await to.deleteFrom(name).execute();
    for await (const rows of inBatches(from.selectFrom(name).selectAll().stream())) {
      await to.insertInto(name).values(rows).execute();
      count += rows.length;
    }
    if (columns.some((column) => column.name === "seq"))
      await sql`select setval(pg_get_serial_sequence(${name}, 'seq'), max(seq)) from ${sql.table(name)}`.execute(
        to,
      );
    counts[name] = count;
  }
  return counts;
}

async function* inBatches(rows: AsyncIterable<Row>): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  let bytes = 0;
  for await (const row of rows) {
    batch.push(row);
    if (Buffer.isBuffer(row.content)) bytes += row.content.length;
    if (batch.length < BATCH.rows && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** What was simply "this machine's" becomes that node's. `writers` are the jobs that write to a workdir. */
export async function assignToNode(db: Db, node: string, writers: string[]): Promise<void> {
  for (const table of ["watches", "watched_files"] as const)
    await db.updateTable(table).set({ machine: node }).execute();
  await sql`update facts set key = ${`problems:config@${node}`} where key = 'problems:config'`.execute(db);
  await sql`
    update runs set node = ${node}
    where pruned = 0 and (trigger = 'watch' or (stage != 'agent' and job = any(${writers})))`.execute(db);
  await sql`
    insert into job_versions select distinct job, fingerprint, ${node} from runs where finished_at is null
    on conflict do nothing`.execute(db);
}
