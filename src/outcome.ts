export const STATUSES = [
  "queued",
  "held",
  "running",
  "awaiting_approval",
  "succeeded",
  "skipped",
  "failed",
  "cancelled",
] as const;

export type Status = (typeof STATUSES)[number];

export type Reason =
  | "exit"
  | "max_turns"
  | "max_budget"
  | "timeout"
  | "auth"
  | "quota"
  | "api"
  | "guard"
  | "mcp"
  | "tool_denied"
  | "tool_failed"
  | "gave_up"
  | "empty"
  | "expectation"
  | "prepare"
  | "render"
  | "delivery"
  | "crash";

export interface Failure {
  status: "failed";
  reason: Reason;
  /** What happened, and what to do about it. */
  message: string;
  /** The cause may pass by itself, as an overloaded API or a receiver that is down does. */
  transient?: boolean;
  /** When another try can work: a plan limit's reset, or a receiver's Retry-After. */
  retryAt?: number;
}

export type Outcome =
  | Failure
  | { status: "succeeded" | "awaiting_approval" }
  | { status: "skipped" | "cancelled"; message: string };

export function failure(
  reason: Reason,
  message: string,
  retry?: Pick<Failure, "transient" | "retryAt">,
): Failure {
  return { status: "failed", reason, message, ...retry };
}

/** "triage", or "ads-weekly/acme". */
export function runLabel({ job, item }: { job: string; item: string | null }): string {
  return item ? `${job}/${item}` : job;
}
