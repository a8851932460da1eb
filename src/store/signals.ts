import { redact } from "../redaction.ts";
import type { Db } from "./db.ts";

/** News that may deserve a person's attention. Any part may store one; `alerts/` decides who hears of it, and when. */
export type Signal =
  | (SignalDetails & {
      /**
       * A `problem` opens or continues an incident. A `notice` needs no recovery: a summary, a result to approve.
       * A `success` goes to the `notify.success` channels.
       */
      kind: "problem" | "notice" | "success";
    })
  | { kind: "recovery"; subject: string };

export interface SignalDetails {
  /** What it is about, such as `job:triage`, `account` or `watch:inbox`. A recovery ends that subject's incident. */
  subject: string;
  /** Signals with one subject and one cause are the same news. It holds no ids or times. */
  cause: string;
  /** One line. */
  title: string;
  /** What happened and what to do. It may hold outside text. */
  detail: string;
  job?: string | undefined;
  run?: { id: string; item: string; exitCode: number | null; usd: number } | undefined;
  /** Of a notice: the same words go out as a success, and no channel needs both. */
  isAlsoSuccess?: boolean;
  /** The next command to type. */
  command?: string | undefined;
}

export async function addSignal(db: Db, signal: Signal, at = Date.now()): Promise<void> {
  await db
    .insertInto("signals")
    .values({ at, signal: redact(JSON.stringify(signal)) })
    .execute();
}

/** Removes and returns the oldest signals. Call it in the transaction that acts on them. */
export async function takeSignals(db: Db, limit: number): Promise<Signal[]> {
  const oldest = db.selectFrom("signals").select("seq").orderBy("seq").limit(limit);
  const rows = await db.deleteFrom("signals").where("seq", "in", oldest).returningAll().execute();
  return rows.sort((a, b) => a.seq - b.seq).map(({ signal }) => JSON.parse(signal));
}
