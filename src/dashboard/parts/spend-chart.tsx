import { formatUsd } from "../../money.ts";
import type { SpendHistory } from "../../operations/spend.ts";
import { Card, Empty } from "./page.tsx";
import { percent } from "./widgets.tsx";

/** More colours than this cannot be told apart. The cheaper jobs share one more. */
const COLOURS = 5;

const shortDate = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** A stacked bar a day. Positions are percentages, so the chart fits any width and its text keeps its size. */
export function SpendChart({ history: { days, jobs }, budget }: { history: SpendHistory; budget: number }) {
  const peak = Math.max(...days.map(({ usd }) => usd));
  // Scaled to a far larger budget, the bars would vanish.
  const showsBudget = peak > budget / 4;
  const step = roundStep(Math.max(peak, showsBudget ? budget : 0.04) / 4);
  const steps = Math.ceil(Math.max(peak, showsBudget ? budget : 0) / step);
  const share = (usd: number) => usd / (steps * step);
  const named = jobs.slice(0, COLOURS).map(({ job }) => job);
  const slot = 1 / days.length;

  const bar = ({ day, usd, jobs }: SpendHistory["days"][number], index: number) => {
    const parts = named.map((job) => ({ job, usd: jobs.get(job) ?? 0 }));
    parts.push({ job: "others", usd: parts.reduce((rest, part) => rest - part.usd, usd) });
    let height = 0;
    return parts.map(({ job, usd }, colour) => {
      height += share(usd);
      if (usd < 1e-7) return null;
      return (
        <rect
          class={`series-${colour}`}
          x={percent((index + 0.15) * slot)}
          y={percent(1 - height)}
          width={percent(0.7 * slot)}
          height={percent(share(usd))}
        >
          <title>{`${day}, ${job}: ${formatUsd(usd)}`}</title>
        </rect>
      );
    });
  };
  const level = (usd: number) => ({
    x1: "0",
    x2: "100%",
    y1: percent(1 - share(usd)),
    y2: percent(1 - share(usd)),
  });

  return (
    <Card
      title="Spend by day"
      note={`Last ${days.length} days, against a budget of ${formatUsd(budget)} a day`}
    >
      {peak === 0 ? (
        <Empty>Nothing spent yet. Rehearsals cost nothing.</Empty>
      ) : (
        <figure class="chart">
          <svg role="img" aria-label={`Spend by day and job. The dearest day cost ${formatUsd(peak)}.`}>
            {Array.from({ length: steps + 1 }, (_, index) => (
              <>
                <line {...level(index * step)} />
                <text x="-8" y={level(index * step).y1} dy="4" text-anchor="end">
                  {formatUsd(index * step).replace(".00", "")}
                </text>
              </>
            ))}
            {days.map(bar)}
            {showsBudget && <line class="budget" {...level(budget)} />}
            {days.map(
              ({ day }, index) =>
                (days.length - 1 - index) % 7 === 0 && (
                  <text x={percent((index + 0.5) * slot)} y="100%" dy="18" text-anchor="middle">
                    {shortDate.format(new Date(day))}
                  </text>
                ),
            )}
          </svg>
          <figcaption>
            {[...named, ...(jobs.length > COLOURS ? ["others"] : [])].map((job, colour) => (
              <span class={`key series-${colour}`}>{job}</span>
            ))}
            {showsBudget && <span class="key budget">daily budget</span>}
          </figcaption>
        </figure>
      )}
    </Card>
  );
}

/** The next of 1, 2, 5, 10, 20... */
function roundStep(least: number): number {
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * ([1, 2, 5].find((factor) => unit * factor >= least) ?? 10);
}
