import type { Day, Period } from "../calendar.ts";
import type { Metric } from "../figures.ts";
import type { Language } from "../options.ts";
import { WORDS } from "./words.ts";

export type Format = ReturnType<typeof formatFor>;

/** A change that would print as 0.0%. */
export const isFlat = (change: number) => Math.abs(change) < 0.0005;

export function formatFor(language: Language, currency: string | null) {
  const words = WORDS[language];
  const number = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat(words.locale, options).format;
  const decimals = (digits: number) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });
  const date = (options: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat(words.locale, { ...options, timeZone: "UTC" });

  // The footer gives the currency's code, so "$" is enough.
  const money = number(
    currency ? { style: "currency", currency, currencyDisplay: "narrowSymbol" } : decimals(2),
  );
  const count = number({ maximumFractionDigits: 2 });
  const percent = number({ style: "percent", ...decimals(1) });
  const byMetric: Record<Metric, (figure: number) => string> = {
    spend: money,
    impressions: count,
    clicks: count,
    conversions: count,
    value: money,
    ctr: number({ style: "percent", ...decimals(2) }),
    cpc: money,
    cpm: money,
    cpa: money,
    roas: (figure) => `${number(decimals(2))(figure)}×`,
  };

  return {
    words,
    figure: (metric: Metric, figure: number | null) =>
      figure === null ? words.unknown : byMetric[metric](figure),
    /** Short enough to stand above a bar. */
    rounded: (figure: number) =>
      number(figure < 10_000 ? { maximumFractionDigits: figure < 100 ? 1 : 0 } : { notation: "compact" })(
        figure,
      ),
    signedChange: (change: number) =>
      (isFlat(change) ? "" : change > 0 ? "+" : "−") + percent(Math.abs(change)),
    changeInWords(change: number | null): string {
      if (change === null) return words.incomparable;
      return isFlat(change)
        ? words.unchanged
        : `${change > 0 ? words.up : words.down} ${percent(Math.abs(change))}`;
    },
    weekday: (day: Day, weekday: "short" | "long") => date({ weekday }).format(new Date(day)),
    period: ({ from, to }: Period) => date({ dateStyle: "long" }).formatRange(new Date(from), new Date(to)),
  };
}

/** Outside text on one line, of bounded length, without characters that hide or reorder text. */
export function plain(text: string, length = 120): string {
  const characters = [
    ...text
      .replace(/[\p{Cc}\p{Zl}\p{Zp} ]+/gu, " ")
      .replace(/(?!\u200d)\p{Cf}/gu, "")
      .trim(),
  ];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}
