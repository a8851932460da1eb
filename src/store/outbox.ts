import { type Generated, type Selectable, sql } from "kysely";
import type { Db } from "./db.ts";

/** Why the last try failed: the service said no, said later, could not be reached, or may have the message after all. */
export type Setback = "refused" | "limited" | "unreachable" | "unknown";

export interface OutboxTable {
  seq: Generated<number>;
  channel: string;
  subject: string;
  /** JSON: a Message. */
  message: string;
  created_at: number;
  next_try: number;
  /** Until then, one process is sending it. If that process dies, the claim runs out. */
  claimed_until: Generated<number>;
  failures: Generated<number>;
  setback: Setback | null;
  error: string | null;
}

export type OutboxRow = Selectable<OutboxTable>;

export async function addToOutbox(
  db: Db,
  row: Pick<OutboxRow, "channel" | "subject" | "message" | "created_at" | "next_try">,
): Promise<void> {
  await db.insertInto("outbox").values(row).execute();
}

/** Oldest first. */
export function waitingRows(db: Db, channel: string): Promise<OutboxRow[]> {
  return db
    .selectFrom("outbox")
    .selectAll()
    .where("channel", "=", channel)
    .orderBy("seq")
    .limit(500)
    .execute();
}

export async function updateRows(db: Db, rows: OutboxRow[], change: Partial<OutboxRow>): Promise<void> {
  const seqs = rows.map(({ seq }) => seq);
  await db.updateTable("outbox").set(change).where("seq", "in", seqs).execute();
}

/** Older messages on the same subject go too: arriving now, they would tell the story backwards. */
export async function removeSent(db: Db, rows: OutboxRow[]): Promise<void> {
  for (const { channel, subject, seq } of rows) {
    await db
      .deleteFrom("outbox")
      .where("channel", "=", channel)
      .where("subject", "=", subject)
      .where("seq", "<=", seq)
      .execute();
  }
}

export function removeOlderThan(db: Db, time: number): Promise<OutboxRow[]> {
  return db.deleteFrom("outbox").where("created_at", "<", time).returningAll().execute();
}

/** Returns the channels whose messages it removed. */
export async function keepOnlyChannels(db: Db, channels: string[]): Promise<string[]> {
  const all = db.deleteFrom("outbox").returning("channel");
  const rows = await (channels.length > 0 ? all.where("channel", "not in", channels) : all).execute();
  return [...new Set(rows.map(({ channel }) => channel))];
}

/** Ends the backoff of messages that met one of these setbacks. */
export async function hurry(db: Db, setbacks: Setback[], channel?: string): Promise<void> {
  const rows = db.updateTable("outbox").set({ next_try: 0 }).where("setback", "in", setbacks);
  await (channel ? rows.where("channel", "=", channel) : rows).execute();
}

export async function channelsAwaiting(db: Db, subject: string): Promise<string[]> {
  const rows = await db
    .selectFrom("outbox")
    .select("channel")
    .distinct()
    .where("subject", "=", subject)
    .execute();
  return rows.map(({ channel }) => channel);
}

/** The one query of an idle daemon: whether there is news to judge, and which channels have something to send. */
export async function findAlertWork(db: Db, now: number): Promise<{ hasNews: boolean; channels: string[] }> {
  const { rows } = await sql<{ channel: string | null }>`
    select channel from outbox where next_try <= ${now} and claimed_until <= ${now}
    union select null where exists (select 1 from signals)
      or exists (select 1 from incidents where due_at <= ${now})
      or exists (select 1 from streams where due_at <= ${now})`.execute(db);
  const channels = rows.flatMap(({ channel }) => channel ?? []);
  return { hasNews: channels.length < rows.length, channels };
}

export interface ChannelTrouble {
  channel: string;
  undelivered: number;
  /** When the oldest of them was raised. */
  since: number;
  error: string;
}

/** The channels that hold alerts which they failed to send. */
export async function channelHealth(db: Db): Promise<ChannelTrouble[]> {
  const rows = await db
    .selectFrom("outbox")
    .select(({ fn }) => [
      "channel",
      fn.countAll().as("undelivered"),
      fn.min("created_at").as("since"),
      fn.max("error").as("error"),
    ])
    .groupBy("channel")
    .orderBy("channel")
    .execute();
  return rows.flatMap(({ channel, undelivered, since, error }) =>
    error ? { channel, undelivered: Number(undelivered), since, error } : [],
  );
}
