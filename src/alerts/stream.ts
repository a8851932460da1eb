import type { SignalDetails } from "../store/signals.ts";
import type { Stream } from "../store/streams.ts";
import { HOUR } from "../time.ts";
import { REMINDER } from "./incident.ts";
import type { News } from "./news.ts";

export interface Flow {
  stream: Stream;
  news?: News;
}

const MOST_AN_HOUR = 5;

/** A notice that repeats a recent one is dropped. Past a few an hour, the rest are only counted. */
export function onItem(
  before: Stream | undefined,
  kind: Stream["kind"],
  latest: SignalDetails,
  now: number,
): Flow {
  const told = before?.told.filter(({ at }) => at > now - REMINDER) ?? [];
  const stream = { ...before, kind, latest, told };
  if (before && kind === "notice" && told.some(({ cause }) => cause === latest.cause))
    return { stream: before };
  const thisHour = told.filter(({ at }) => at > now - HOUR);
  if (stream.withheld || thisHour.length >= MOST_AN_HOUR) {
    const { count = 0, until = (thisHour[0]?.at ?? now) + HOUR } = stream.withheld ?? {};
    return { stream: { ...stream, withheld: { count: count + 1, until } } };
  }
  return {
    stream: { ...stream, told: [...told, { cause: latest.cause, at: now }] },
    news: { ...latest, kind },
  };
}

/** While a stream stays busy it gets one summary an hour. After a quiet hour it ends. */
export function onStreamDue({ kind, latest, told, withheld }: Stream, now: number): Flow | undefined {
  if (!withheld?.count) return undefined;
  const others = withheld.count - 1;
  const title = others > 0 ? `${latest.title} (and ${others} more like it in the last hour)` : latest.title;
  return {
    stream: { kind, latest, told, withheld: { count: 0, until: now + HOUR } },
    news: { ...latest, kind, title },
  };
}

export function streamDueAt({ told, withheld }: Stream): number {
  return withheld?.until ?? (told.at(-1)?.at ?? 0) + REMINDER;
}
