import type { Db } from "./db.ts";
import type { SignalDetails } from "./signals.ts";

/** The recent notices, or successes, of one subject. */
export interface Stream {
  kind: "notice" | "success";
  latest: SignalDetails;
  /** Those that people have heard of, oldest first. */
  told: { cause: string; at: number }[];
  /** How many wait for a summary, and when it is due. */
  withheld?: { count: number; until: number } | undefined;
}

export interface StreamsTable {
  /** The kind and the subject. */
  name: string;
  due_at: number;
  /** JSON: a Stream. */
  stream: string;
}

const nameOf = (kind: Stream["kind"], subject: string) => `${kind} ${subject}`;

export async function readStream(db: Db, kind: Stream["kind"], subject: string): Promise<Stream | undefined> {
  const row = await db
    .selectFrom("streams")
    .select("stream")
    .where("name", "=", nameOf(kind, subject))
    .executeTakeFirst();
  return row && JSON.parse(row.stream);
}

export async function saveStream(db: Db, stream: Stream, dueAt: number): Promise<void> {
  const content = { due_at: dueAt, stream: JSON.stringify(stream) };
  await db
    .insertInto("streams")
    .values({ name: nameOf(stream.kind, stream.latest.subject), ...content })
    .onConflict((conflict) => conflict.column("name").doUpdateSet(content))
    .execute();
}

export async function takeDueStreams(db: Db, now: number): Promise<Stream[]> {
  const rows = await db.deleteFrom("streams").where("due_at", "<=", now).returning("stream").execute();
  return rows.map(({ stream }) => JSON.parse(stream));
}
