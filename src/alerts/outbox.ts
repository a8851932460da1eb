import { heading } from "../channels/layout.ts";
import { cleanLine, type Message } from "../channels/message.ts";
import { ChannelError, send } from "../channels/send.ts";
import { findChannel } from "../config/channel-checks.ts";
import type { Runtime } from "../runtime.ts";
import { type Db, transact } from "../store/db.ts";
import {
  hurry,
  type OutboxRow,
  removeOlderThan,
  removeSent,
  type Setback,
  updateRows,
  waitingRows,
} from "../store/outbox.ts";
import { addSignal } from "../store/signals.ts";
import { backoff, DAY, formatDuration, HOUR, MINUTE, SECOND, utcTime } from "../time.ts";
import { withDeadline } from "./deadline.ts";
import { ALLOWANCE } from "./enqueue.ts";
import { channelSubject, isForResultsOnly } from "./routing.ts";

const LONGEST_SEND = 40 * SECOND;
const CLAIM = MINUTE;
/** A channel that has failed for this long is reported on the others. */
const DEAD_AFTER = 5 * MINUTE;
const GIVE_UP_AFTER = 7 * DAY;

/** Sends a channel's messages in order, until none is due. */
export async function drainChannel(runtime: Runtime, channel: string, signal: AbortSignal): Promise<void> {
  const { db, log } = runtime;
  // A process with a newer runleash.yaml may know the channel.
  if (!findChannel(runtime.project.settings, channel)) return;
  for (const lost of await removeOlderThan(db, Date.now() - GIVE_UP_AFTER)) {
    log.error(`Gave up on an alert about ${lost.subject} for channel "${lost.channel}" after a week.`);
  }
  while (!signal.aborted) {
    const rows = await claimNext(db, channel, Date.now());
    const [first] = rows;
    if (!first) return;
    // Its job may have been added while the alert waited.
    if (isForResultsOnly(runtime.project, channel)) {
      log.warn(`Dropped an unsent alert for channel "${channel}", which now carries results.`);
      await recordSuccess(db, channel, rows);
      continue;
    }
    try {
      await withDeadline(LONGEST_SEND, signal, (signal) =>
        send(runtime.project, channel, messageFor(first, rows), signal),
      );
    } catch (error) {
      if (!(error instanceof ChannelError)) throw error;
      log.error(`An alert was not delivered. ${cleanLine(error.message)}`);
      // Trying again would repeat it for the recipients who have it.
      if (!error.partial) {
        await recordFailure(db, first, rows, error);
        continue;
      }
    }
    await recordSuccess(db, channel, rows);
  }
}

/** Claims the next message, or a whole backlog. While the claim lasts, no other process sends on the channel. */
function claimNext(db: Db, channel: string, now: number): Promise<OutboxRow[]> {
  return transact(db, async (db) => {
    const waiting = await waitingRows(db, channel);
    // A refusal may be about that one message, so it alone does not hold up those behind it.
    const holdsUp = ({ claimed_until, next_try, setback }: OutboxRow) =>
      claimed_until > now || (next_try > now && setback !== null && setback !== "refused");
    if (waiting.some(holdsUp)) return [];
    const due = waiting.filter(({ next_try }) => next_try <= now);
    const claimed = due.length > ALLOWANCE ? due : due.slice(0, 1);
    if (claimed.length > 0) await updateRows(db, claimed, { claimed_until: now + CLAIM });
    return claimed;
  });
}

function messageFor(first: OutboxRow, rows: OutboxRow[]): Message {
  const read = (row: OutboxRow): Message => JSON.parse(row.message);
  if (rows.length === 1) {
    const message = read(first);
    const isLate = Date.now() - first.created_at > 10 * MINUTE;
    return isLate
      ? { ...message, text: `Delayed: this is from ${utcTime(first.created_at)}.\n${message.text}` }
      : message;
  }
  const messages = rows.map(read);
  return {
    kind: messages.some(({ kind }) => kind === "failure") ? "failure" : "notice",
    id: `${read(first).id}-${rows.length}`,
    title: `${rows.length} messages since ${utcTime(first.created_at)}`,
    text: messages.map(heading).join("\n"),
    command: "runleash status",
  };
}

function recordSuccess(db: Db, channel: string, rows: OutboxRow[]): Promise<void> {
  return transact(db, async (db) => {
    await removeSent(db, rows);
    await hurry(db, ["refused"], channel);
    await addSignal(db, { kind: "recovery", subject: channelSubject(channel) });
  });
}

function recordFailure(db: Db, first: OutboxRow, rows: OutboxRow[], error: ChannelError): Promise<void> {
  const now = Date.now();
  const failures = first.failures + 1;
  const wait = error.permanent ? backoff(failures, MINUTE, HOUR) : backoff(failures, 5 * SECOND, 15 * MINUTE);
  const next_try = now + Math.max(error.retryAfter ?? wait, SECOND);
  return transact(db, async (db) => {
    await updateRows(db, rows, {
      failures,
      next_try,
      claimed_until: 0,
      setback: setbackOf(error),
      error: cleanLine(error.message),
    });
    const isDead = error.permanent || (failures > 1 && now - first.created_at >= DEAD_AFTER);
    // Two dead channels must not keep each other busy with news of it.
    if (!isDead || first.subject.startsWith(channelSubject(""))) return;
    await addSignal(db, {
      kind: "problem",
      subject: channelSubject(first.channel),
      cause: "undelivered",
      title: `Alerts are not reaching channel "${first.channel}"`,
      detail: `${error.message}\nThey are kept, and tried again for ${formatDuration(GIVE_UP_AFTER)}.`,
      command: `runleash notify ${first.channel}`,
    });
  });
}

function setbackOf({ retryAfter, permanent, outcomeUnknown }: ChannelError): Setback {
  if (retryAfter !== undefined) return "limited";
  if (outcomeUnknown) return "unknown";
  return permanent ? "refused" : "unreachable";
}
