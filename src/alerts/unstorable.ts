import { send } from "../channels/send.ts";
import { messageOf } from "../errors.ts";
import type { Runtime } from "../runtime.ts";
import type { Signal } from "../store/signals.ts";
import { MINUTE } from "../time.ts";
import { REMINDER } from "./incident.ts";
import { logNews, type News, toMessage } from "./news.ts";
import { channelsFor } from "./routing.ts";

/** Tells people at once, without the store. Only this process's memory keeps it from repeating itself. */
export function directLine(runtime: Runtime, stopped: AbortSignal) {
  const quietUntil = new Map<string, number>();

  async function onceInAWhile(key: string, tell: () => Promise<void> | void) {
    if (Date.now() < (quietUntil.get(key) ?? 0)) return;
    quietUntil.set(key, Date.now() + REMINDER);
    try {
      await tell();
    } catch (error) {
      quietUntil.set(key, Date.now() + MINUTE);
      runtime.log.error(`An alert was not delivered. ${messageOf(error)}`);
    }
  }

  return async (signal: Signal): Promise<void> => {
    if (signal.kind === "recovery") return;
    const news: News = { ...signal, kind: signal.kind === "problem" ? "failure" : signal.kind };
    const key = `${news.subject} ${news.cause}`;
    const message = toMessage(news);
    await Promise.all([
      onceInAWhile(key, () => logNews(runtime.log, news)),
      ...channelsFor(news, runtime.project).map((channel) =>
        onceInAWhile(`${key} to ${channel}`, () => send(runtime.project, channel, message, stopped)),
      ),
    ]);
  };
}
