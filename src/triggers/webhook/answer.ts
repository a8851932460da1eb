import { oneLine, REASONS, type Verdict } from "./verdict.ts";

const RETRY_AFTER_SECONDS = "60";

/** The answer is JSON that says why, since senders show it beside each delivery. */
export function answerFor({ reason, detail, run, reply }: Verdict): Response {
  const { status, outcome, unproven, explanation } = REASONS[reason];
  if (reply) {
    const headers = { "content-type": "text/plain; charset=utf-8", ...reply.headers };
    return new Response(reply.body, { status, headers });
  }
  const particulars = !unproven && { detail: detail && oneLine(detail), run };
  return new Response(`${JSON.stringify({ outcome, reason, explanation, ...particulars })}\n`, {
    status,
    headers: {
      "content-type": "application/json",
      ...(status === 503 && { "retry-after": RETRY_AFTER_SECONDS }),
      ...(status === 405 && { allow: "POST" }),
    },
  });
}
