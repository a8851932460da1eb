import type { Job } from "../config/job.ts";
import { declarationIn, GAVE_UP } from "../markers.ts";
import { failure, type Outcome } from "../outcome.ts";
import { redact } from "../redaction.ts";
import { abnormalEnding } from "./ending.ts";
import type { Evidence } from "./evidence.ts";
import { toolFailure, toolWarnings } from "./tool-use.ts";

const LONGEST_REASON = 500;

/** How a run turned out, from evidence alone. The job's `expect` is checked apart from this. */
export function judge(job: Job, evidence: Evidence): { outcome: Outcome; warnings: string[] } {
  const outcome = evidence.refusal ?? abnormalEnding(job, evidence) ?? judgeAnswer(evidence);
  const { toolCalls, fallbackModel } = evidence;
  const switched = fallbackModel
    ? [`The API refused ${job.model}, and the CLI went on with ${fallbackModel}.`]
    : [];
  return { outcome, warnings: [...toolWarnings(toolCalls), ...switched] };
}

function judgeAnswer({ answer = "", toolCalls, unfinishedTasks }: Evidence): Outcome {
  const declared = declarationIn(answer);
  const reason = redact(declared?.reason ?? "").slice(0, LONGEST_REASON);
  const failed = toolFailure(toolCalls, { mustSeeAll: declared !== undefined });
  if (failed) return failed;
  if (declared?.marker === GAVE_UP) {
    const why = reason ? `: ${reason}\n` : ". ";
    return failure("gave_up", `The agent gave up${why}Check that the job gives it what the prompt asks for.`);
  }
  if (unfinishedTasks) {
    return failure(
      "tool_failed",
      `The agent answered with ${unfinishedTasks} background task(s) unfinished. Have the prompt ask it to wait for its commands.`,
    );
  }
  if (declared) return { status: "skipped", message: `Nothing to report${reason ? `: ${reason}` : "."}` };
  if (answer.trim()) return { status: "succeeded" };
  return failure("empty", "The agent's answer is empty. Have the prompt say what the answer must hold.");
}
