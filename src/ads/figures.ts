export const MEASURES = ["spend", "impressions", "clicks", "conversions", "value"] as const;
export const METRICS = [...MEASURES, "ctr", "cpc", "cpm", "cpa", "roas"] as const;
export type Measure = (typeof MEASURES)[number];
export type Metric = (typeof METRICS)[number];

/** What can be added up, in millionths so that sums are exact. Null is unknown, which is not zero. */
export type Amounts = Record<Measure, bigint | null>;
export type Figures = Record<Metric, number | null>;

export interface Comparison {
  current: Figures;
  previous: Figures;
  /** Relative: 0.25 is a rise of 25%. */
  change: Figures;
}

export const ONE = 1_000_000n;

export function recordOf<Key extends string, Value>(keys: readonly Key[], valueFor: (key: Key) => Value) {
  const record = {} as Record<Key, Value>;
  for (const key of keys) record[key] = valueFor(key);
  return record;
}

export const UNKNOWN: Amounts = recordOf(MEASURES, () => null);

/** Rounds what a spreadsheet's floating point left beyond the sixth decimal. */
export function millionths(whole: string, fraction = ""): bigint {
  return BigInt(whole + fraction.padEnd(6, "0").slice(0, 6)) + (fraction.charAt(6) >= "5" ? 1n : 0n);
}

/** A hole in the list is a day without delivery. One unknown term makes the sum unknown. */
export function sum(terms: readonly (Amounts | undefined)[]): Amounts {
  const total: Amounts = { spend: 0n, impressions: 0n, clicks: 0n, conversions: 0n, value: 0n };
  for (const term of terms) {
    if (!term) continue;
    total.spend = plus(total.spend, term.spend);
    total.impressions = plus(total.impressions, term.impressions);
    total.clicks = plus(total.clicks, term.clicks);
    total.conversions = plus(total.conversions, term.conversions);
    total.value = plus(total.value, term.value);
  }
  return total;
}

const plus = (a: bigint | null, b: bigint | null) => (a === null || b === null ? null : a + b);

export function compare(currentAmounts: Amounts, previousAmounts: Amounts): Comparison {
  const current = figuresOf(currentAmounts);
  const previous = figuresOf(previousAmounts);
  const change = recordOf(METRICS, (metric) => {
    const [now, before] = [current[metric], previous[metric]];
    return now === null || before === null ? null : ratio(now - before, before);
  });
  return { current, previous, change };
}

function figuresOf(amounts: Amounts): Figures {
  const { spend, impressions, clicks, conversions, value } = recordOf(MEASURES, (measure) =>
    amounts[measure] === null ? null : Number(`${amounts[measure]}e-6`),
  );
  return {
    spend,
    impressions,
    clicks,
    conversions,
    value,
    ctr: ratio(clicks, impressions),
    cpc: ratio(spend, clicks),
    cpm: ratio(spend && spend * 1000, impressions),
    cpa: ratio(spend, conversions),
    roas: ratio(value, spend),
  };
}

function ratio(dividend: number | null, divisor: number | null): number | null {
  return dividend === null || !divisor ? null : dividend / divisor;
}

export function near(a: bigint | null, b: bigint | null, tolerance: number): boolean {
  return Math.abs(Number(a) - Number(b)) <= tolerance * Math.max(Number(a), Number(b));
}
