import type { Job } from "../config/job.ts";
import { type Failure, failure } from "../outcome.ts";
import { utcTime } from "../time.ts";
import type { ApiFault, Evidence } from "./evidence.ts";

const CREDENTIAL_FAULTS = [
  "authentication_failed",
  "oauth_org_not_allowed",
  "account_on_hold",
  "verification_required",
  "cloud_credential_error",
];
const PASSING_FAULTS = ["rate_limit", "overloaded", "server_error"];

/** Tells a bad credential, a spent quota and a passing fault apart, by the CLI's events and never by text. */
export function apiFailure(job: Job, evidence: Evidence, { kind, status = 0 }: ApiFault): Failure {
  const { planLimit, guard, ending, interrupted } = evidence;
  const said = ending?.detail && !interrupted ? `\n${ending.detail}` : "";
  const payer = guard?.credential ?? "the credential";
  if (CREDENTIAL_FAULTS.includes(kind)) {
    return failure(
      "auth",
      `The API refused ${payer}. ${guard?.renewal ?? "Renew it"}, then run \`runleash resume\`.${said}`,
    );
  }
  if (kind === "billing_error") {
    return failure("quota", `The account behind ${payer} is out of credit. Add credit to it.${said}`);
  }
  if (kind === "rate_limit" && planLimit) {
    const { resetsAt } = planLimit;
    const message = "The subscription's usage limit is reached. Runs wait until it resets";
    return resetsAt
      ? failure("quota", `${message}, at ${utcTime(resetsAt)}.`, { retryAt: resetsAt })
      : failure("quota", `${message}.${said}`);
  }
  if (PASSING_FAULTS.includes(kind) || status === 408 || status >= 500) {
    return failure(
      "api",
      `The model API is busy or out of reach. If it lasts, check the network and https://status.claude.com.${said}`,
      { transient: true },
    );
  }
  if (kind === "max_output_tokens") {
    return failure(
      "api",
      `The agent's answer was too long. Ask for a shorter one, or raise limits.usd in ${job.file}, which sets the length of a reply.`,
    );
  }
  const advice =
    kind === "model_not_found"
      ? `Check \`model\` in ${job.file}.`
      : "Check the prompt and the size of its inputs.";
  return failure("api", `The model API turned the request down. ${advice}${said}`);
}
