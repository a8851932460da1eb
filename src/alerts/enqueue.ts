import type { Db } from "../store/db.ts";
import { fact } from "../store/facts.ts";
import { addToOutbox, channelsAwaiting, hurry } from "../store/outbox.ts";
import { MINUTE } from "../time.ts";
import { type News, toMessage } from "./news.ts";

/** How many messages a channel gets at once in each window. The rest wait for the window's end. */
export const ALLOWANCE = 10;
const WINDOW = 5 * MINUTE;

export async function enqueue(db: Db, news: News, channels: string[], now: number): Promise<void> {
  const message = JSON.stringify(toMessage(news));
  const behind = await channelsAwaiting(db, news.subject);
  for (const channel of channels) {
    await hurry(db, ["refused"], channel);
    if (news.isReminder && behind.includes(channel)) continue;
    const next_try = await admit(db, channel, now);
    await addToOutbox(db, { channel, subject: news.subject, message, created_at: now, next_try });
  }
}

/** When one more message may go. It keeps an outage that fails a hundred jobs from sending a hundred alerts. */
async function admit(db: Db, channel: string, now: number): Promise<number> {
  const usage = fact<{ count: number; until: number }>(`alerts:window:${channel}`);
  const last = await usage.read(db);
  const isOpen = last && last.until > now && last.until <= now + WINDOW;
  const { count, until } = isOpen ? last : { count: 0, until: now + WINDOW };
  await usage.write(db, { count: count + 1, until });
  return count < ALLOWANCE ? 0 : until;
}
