import type { PropsWithChildren } from "hono/jsx";
import { formatUsd } from "../../money.ts";
import type { RunView } from "../../operations/runs.ts";
import type { Status } from "../../outcome.ts";
import { formatDuration, MINUTE } from "../../time.ts";

export type Tone = "good" | "bad" | "warn" | "busy" | "quiet";

export const STATUS_TONES: Record<Status, Tone> = {
  queued: "quiet",
  held: "warn",
  running: "busy",
  awaiting_approval: "warn",
  succeeded: "good",
  skipped: "quiet",
  failed: "bad",
  cancelled: "quiet",
};

export const inWords = (name: string) => name.replaceAll("_", " ");

export function Badge({ tone, children }: PropsWithChildren<{ tone: Tone }>) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Outcome({ run }: { run: RunView }) {
  const why = run.reason ?? run.hold;
  return (
    <span class="badges">
      <Badge tone={STATUS_TONES[run.status]}>
        {inWords(run.status)}
        {why && `: ${why}`}
      </Badge>
      {run.rehearsal && <span class="tag">rehearsal</span>}
      {run.preview && <span class="tag">not delivered</span>}
    </span>
  );
}

interface ActionProps {
  path: string;
  /** A question to answer first, for what costs money or cannot be undone. */
  confirm?: string;
  /** Tells buttons with one text apart, for a screen reader. */
  about?: string;
  primary?: boolean;
}

export function Action({ path, confirm, about, primary, children }: PropsWithChildren<ActionProps>) {
  return (
    <form method="post" action={path} data-confirm={confirm}>
      <button type="submit" class={primary ? "primary" : undefined}>
        {children}
        {about && <span class="unseen"> {about}</span>}
      </button>
    </form>
  );
}

const dayAndTime = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

export function Time({ at }: { at: string | number }) {
  const date = new Date(at);
  return <time datetime={date.toISOString()}>{dayAndTime.format(date)}</time>;
}

/** "5m ago" or "in 2h", with the full time on hover. */
export function Relative({ at }: { at: string | number }) {
  const date = new Date(at);
  const ahead = date.getTime() - Date.now();
  const [soon, distant] =
    ahead > 0 ? ["within 2m", `in ${formatDuration(ahead)}`] : ["just now", `${formatDuration(-ahead)} ago`];
  return (
    <time datetime={date.toISOString()} title={dayAndTime.format(date)}>
      {Math.abs(ahead) < 2 * MINUTE ? soon : distant}
    </time>
  );
}

export const percent = (share: number) => `${(share * 100).toFixed(2)}%`;

/** Dollars against a budget. It is drawn as SVG, since the pages' policy forbids inline styles. */
export function Spent({ usd, budget }: { usd: number; budget: number }) {
  const share = usd / budget;
  return (
    <span class="spent">
      <span>
        <b>{formatUsd(usd)}</b> <span class="soft">of {formatUsd(budget)}</span>
      </span>
      <svg class={`meter ${share >= 1 ? "bad" : share >= 0.8 ? "warn" : "busy"}`} aria-hidden="true">
        <rect width={percent(Math.min(share, 1))} height="100%" />
      </svg>
    </span>
  );
}

/** Our messages set commands in backticks. */
export function Prose({ text }: { text: string }) {
  return (
    <p class="prose">
      {text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}
    </p>
  );
}
