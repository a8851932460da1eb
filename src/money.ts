/** Money is stored and summed as whole millionths of a dollar, so that totals are exact. */
export function toMicros(usd: number): number {
  return Math.round(usd * 1e6);
}

export function toUsd(micros: number): number {
  return micros / 1e6;
}

export function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
