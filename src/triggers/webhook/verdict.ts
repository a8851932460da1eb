import { redact } from "../../redaction.ts";

interface Meaning {
  status: number;
  outcome: "accepted" | "ignored" | "deferred" | "refused";
  /** Anyone can cause it, without the secret. */
  unproven?: true;
  explanation: string;
}

const MEANINGS = {
  accepted: { status: 200, outcome: "accepted", explanation: "Stored and queued." },
  duplicate: { status: 200, outcome: "ignored", explanation: "The same delivery was accepted before." },
  handshake: { status: 200, outcome: "ignored", explanation: "The sender was testing the address." },
  probe: {
    status: 200,
    outcome: "ignored",
    unproven: true,
    explanation: "A test of the address that needs no signature.",
  },
  bot: { status: 200, outcome: "ignored", explanation: "A bot caused it. Set `bots: true` to run for bots." },
  other_event: { status: 200, outcome: "ignored", explanation: "Its type is not among the job's `events`." },
  filtered: { status: 200, outcome: "ignored", explanation: "A filter of the job left it out." },
  backlog_full: { status: 503, outcome: "deferred", explanation: "The job's `backlog` is full." },
  store_failing: { status: 503, outcome: "deferred", explanation: "It could not be stored." },
  no_secret: {
    status: 503,
    outcome: "deferred",
    unproven: true,
    explanation: "The job's secret is missing or unusable.",
  },
  broken_job: {
    status: 503,
    outcome: "deferred",
    unproven: true,
    explanation: "The job's file has an error: see `runleash check`.",
  },
  unsigned: {
    status: 401,
    outcome: "refused",
    unproven: true,
    explanation: "It was not signed as `from` says. Is a secret set at the sender?",
  },
  bad_signature: {
    status: 401,
    outcome: "refused",
    unproven: true,
    explanation: "The signature does not match: the secrets differ, or a proxy changed the body.",
  },
  bad_verify_token: {
    status: 403,
    outcome: "refused",
    unproven: true,
    explanation: "The subscription did not carry the job's `verify_token` and a numeric challenge.",
  },
  stale: {
    status: 401,
    outcome: "refused",
    explanation: "Its signed time is not now: it is a replay, or a clock is wrong.",
  },
  too_large: { status: 413, outcome: "refused", unproven: true, explanation: "The body is too large." },
  incomplete: {
    status: 408,
    outcome: "refused",
    unproven: true,
    explanation: "The connection ended before the whole body had arrived.",
  },
  wrong_method: { status: 405, outcome: "refused", unproven: true, explanation: "A webhook must be a POST." },
  unknown_job: {
    status: 404,
    outcome: "refused",
    unproven: true,
    explanation: "The address is not /hooks/JOB for a job with `on.webhook`.",
  },
} satisfies Record<string, Meaning>;

export type Reason = keyof typeof MEANINGS;

export const REASONS: Record<Reason, Meaning> = MEANINGS;

export function isReason(word: unknown): word is Reason {
  return typeof word === "string" && Object.hasOwn(REASONS, word);
}

/** What became of one request. */
export interface Verdict {
  reason: Reason;
  event?: string | undefined;
  /** The particulars. They may hold outside text, and only a sender that signed is told them. */
  detail?: string | undefined;
  run?: string | undefined;
  /** What the sender must get back, in place of the usual answer. */
  reply?: { body: string; headers?: Record<string, string> } | undefined;
}

/** A verdict's `event` or `detail`, fit to be stored or told. */
export function oneLine(text: string): string {
  return redact(text)
    .slice(0, 200)
    .replace(/[\p{Cc}\p{Cf}]/gu, " ");
}
