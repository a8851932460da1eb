import { sql } from "kysely";
import type { Db } from "./db.ts";
import type { Run, RunChanges } from "./runs.ts";

// A lane is the waiting runs of one job, item, stage and node. They start in order, so only its head matters.

const PAGE = 20;

// Spelled out, since a partial index is used only by a query that repeats its condition.
// Without `is true`, SQLite prefers the index on status, and sorts the whole backlog.
const isWaiting = sql<boolean>`(status in ('queued', 'held')) is true`;

/** `has_queued`: 0 if every waiting run of its job and item is marked as held. */
export type LaneHead = Run & { has_queued: number };

const hasQueued = sql<number>`case when status = 'queued' or exists (
  select 1 from runs as behind where behind.job = runs.job and behind.status = 'queued' and behind.item = runs.item
) then 1 else 0 end`;

/** The first run of each lane, among those kept for `owner` or, with null, for no one. Skips over deep backlogs. */
export async function laneHeads(db: Db, owner: string | null): Promise<LaneHead[]> {
  const heads: LaneHead[] = [];
  for (;;) {
    const { job = "", item = "", stage = "", node = "" } = heads.at(-1) ?? {};
    // SQLite seeks for `>=` on several columns, but for `>` it reads through the whole lane.
    const next = sql`(${job}, ${item}, ${stage}, ${`${node}\u0001`})`;
    const page = await keptFor(db, owner)
      .where(isWaiting)
      .where(sql<boolean>`(job, item, stage, node) >= ${next}`)
      .orderBy("job")
      .orderBy("item")
      .orderBy("stage")
      .orderBy("node")
      .orderBy("seq")
      .limit(PAGE)
      .execute();
    heads.push(...page.filter((run, index) => !sameLane(run, page[index - 1])));
    if (page.length < PAGE) return heads;
  }
}

/** A run that `laneHeads` gave, if it still waits. */
export function readHead(db: Db, owner: string | null, id: string): Promise<LaneHead | undefined> {
  return keptFor(db, owner).where("id", "=", id).where(isWaiting).executeTakeFirst();
}

export async function newestSeq(db: Db): Promise<number> {
  return (
    (await db.selectFrom("runs").select("seq").orderBy("seq", "desc").limit(1).executeTakeFirst())?.seq ?? 0
  );
}

/** Changes the runs of `head`'s lane that have this status. */
export async function updateLane(
  db: Db,
  head: Run,
  status: "queued" | "held",
  changes: RunChanges,
): Promise<void> {
  await db
    .updateTable("runs")
    .set(changes)
    .where("job", "=", head.job)
    .where("status", "=", status)
    .where("item", "=", head.item)
    .where("stage", "=", head.stage)
    .where("node", "=", head.node)
    .where("owner", head.owner === null ? "is" : "=", head.owner)
    .execute();
}

function keptFor(db: Db, owner: string | null) {
  return db
    .selectFrom("runs")
    .selectAll()
    .select(hasQueued.as("has_queued"))
    .where("owner", owner === null ? "is" : "=", owner);
}

function sameLane(run: Run, other: Run | undefined): boolean {
  return (
    run.job === other?.job && run.item === other.item && run.stage === other.stage && run.node === other.node
  );
}
