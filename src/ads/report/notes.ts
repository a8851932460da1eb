import type { Facts } from "../facts.ts";
import { PLATFORMS } from "../source.ts";
import { type Format, plain } from "./format.ts";

/** The footer's paragraphs: where the figures come from, what they count, and how far to trust them. */
export function notesOf(facts: Facts, format: Format): string[] {
  const { notes, quote } = format.words;
  const { sources, timezones, currency } = facts;
  const sourcesOf = (platform: string) => sources.filter((source) => source.platform === platform);
  const meta = sourcesOf("meta");

  const origins = facts.platforms.map(
    ({ platform }) =>
      `${PLATFORMS[platform]} (${sourcesOf(platform)
        .map(({ name }) => plain(name))
        .join(", ")})`,
  );
  const conversions = facts.platforms.map(({ platform, current }) => {
    const kind = sourcesOf(platform).find(({ conversion }) => conversion)?.conversion;
    if (current.conversions === null) return notes.uncounted(PLATFORMS[platform]);
    return (
      kind &&
      kind !== "conversion" &&
      notes.counted(PLATFORMS[platform], notes.kinds.get(kind) ?? quote(plain(kind)))
    );
  });

  return [
    [
      notes.sources(origins.join(", ")),
      notes.period(format.period(facts.week), timezones.length > 0 ? ` (${timezones.join(", ")})` : ""),
      currency && notes.currency(currency),
      facts.total.previous.spend === null && notes.incomparable,
    ],
    [
      ...conversions,
      meta.some(({ clicks }) => clicks === "link") && notes.linkClicks,
      meta.some(({ clicks }) => clicks === "all") && notes.allClicks,
      meta.some(({ rows }) => rows === "ads") && notes.ads,
      notes.attribution,
    ],
    [facts.provisional && notes.provisional, notes.unknown],
  ].map((sentences) => sentences.filter(Boolean).join(" "));
}
