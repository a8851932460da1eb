import type { Job } from "../config/job.ts";
import { formatUsd } from "../money.ts";
import { type Failure, failure, type Outcome } from "../outcome.ts";
import { formatDuration } from "../time.ts";
import { apiFailure } from "./api-failure.ts";
import type { Evidence } from "./evidence.ts";

/** The outcome of a session that did not reach an answer and a clean exit. */
export function abnormalEnding(job: Job, evidence: Evidence): Outcome | undefined {
  const { interrupted, ending, apiError, exitCode } = evidence;
  const { turns, usd } = job.limits;
  if (interrupted === "cancel") return { status: "cancelled", message: "The agent was interrupted." };
  if (interrupted === "timeout") return timeout(job, evidence);
  if (interrupted === "max_turns" || ending?.subtype === "error_max_turns") {
    return failure(
      "max_turns",
      `The agent used its ${turns} turn(s) without finishing. Narrow the task, or raise limits.turns in ${job.file}.`,
    );
  }
  if (ending?.subtype === "error_max_budget_usd") {
    return failure(
      "max_budget",
      `The agent spent its ${formatUsd(usd)} without finishing. Narrow the task, or raise limits.usd in ${job.file}.`,
    );
  }
  if (ending?.subtype === "error_max_structured_output_retries") {
    return failure(
      "expectation",
      `The agent's answer never fitted ${job.expect.schema}. Describe its fields in the schema or the prompt.\n${ending.detail}`,
    );
  }
  if (apiError && (ending?.isError || interrupted === "auth")) return apiFailure(job, evidence, apiError);
  const endedWell = ending?.subtype === "success" && !ending.isError && !exitCode;
  return endedWell ? undefined : exitFailure(evidence);
}

function timeout(job: Job, { apiError, prompted }: Evidence): Failure {
  const limit = formatDuration(job.limits.time);
  if (apiError) {
    const what = apiError.status ? `answering ${apiError.status}` : "out of reach";
    return failure(
      "timeout",
      `The run's ${limit} passed with the model API ${what}. Check the network and https://status.claude.com.`,
      { transient: true },
    );
  }
  const advice = prompted ? "Narrow the task" : "The CLI or an MCP server was still starting: check them";
  return failure(
    "timeout",
    `The agent did not finish within ${limit}. ${advice}, or raise limits.time in ${job.file}.`,
  );
}

function exitFailure({ ending, exitCode, exitSignal, stderr }: Evidence): Failure {
  const how = exitSignal
    ? `was killed by ${exitSignal}${exitSignal === "SIGKILL" ? ", perhaps for using too much memory," : ""}`
    : exitCode === undefined
      ? "stopped"
      : `exited with code ${exitCode}`;
  const when = !ending ? "before it gave a result" : ending.isError ? "on an error" : "after its result";
  const said = ending?.detail || stderr?.trim();
  return failure(
    "exit",
    `The Claude CLI ${how} ${when}. Run \`runleash check\` to see whether it starts.${said ? `\n${said}` : ""}`,
  );
}
