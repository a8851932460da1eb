import type { Progress } from "../agent/request.ts";
import { runAgent } from "../agent/run-agent.ts";
import { fill } from "../config/placeholders.ts";
import { canWrite } from "../config/rights.ts";
import { readPrompt } from "../config/template-checks.ts";
import { failure, type Outcome } from "../outcome.ts";
import { redact } from "../redaction.ts";
import { addToolCall } from "../store/journal.ts";
import { isRehearsal, type Run } from "../store/runs.ts";
import type { Evidence } from "../verdict/evidence.ts";
import { repairMessage } from "../verdict/expectations.ts";
import { judge } from "../verdict/judge.ts";
import { type RunContext, save } from "./context.ts";
import { type Review, waivedExpectations, watchExpectations } from "./expectations.ts";
import { listInputs } from "./inputs.ts";
import { recordSession } from "./record-session.ts";

export interface AgentOptions {
  /** The scripted model, for the runs that are rehearsals. */
  rehearsalUrl?: string | undefined;
  onProgress?(run: Run, progress: Progress): void;
}

/** Asks the agent, judges its answer and books the cost. Returns an outcome unless there is a result to go on with. */
export async function consultAgent(context: RunContext, options: AgentOptions): Promise<Outcome | undefined> {
  const { db, project, job, values, folders, tag, signal } = context;
  const rehearsalUrl = isRehearsal(context.run.mode) ? options.rehearsalUrl : undefined;
  if (isRehearsal(context.run.mode) && !rehearsalUrl)
    return failure("guard", "A rehearsal never runs against the real model.");
  const template = readPrompt(project.root, job);
  const prompt = fill(template, values);
  const inputs = await listInputs(context, template);
  const findUnmet = watchExpectations(context, prompt, inputs);
  const journalled: Promise<unknown>[] = [];
  let reviewed: Review | undefined;
  let usdSoFar = 0;

  async function reviewOf(evidence: Evidence, { status }: Outcome, earlier?: Review): Promise<Review> {
    return status === "failed" ? { unmet: [] } : (earlier ?? findUnmet(evidence, status === "succeeded"));
  }

  async function review(evidence: Evidence) {
    const isFirst = reviewed === undefined;
    reviewed = await reviewOf(evidence, judge(job, evidence).outcome);
    const { unmet, isCheckBroken } = reviewed;
    return isFirst && unmet.length > 0 && !isCheckBroken ? repairMessage(unmet) : undefined;
  }

  function onProgress(progress: Progress) {
    usdSoFar = progress.usd ?? usdSoFar;
    if (progress.toolCall) {
      const written = addToolCall(db, context.run, progress.session, progress.toolCall);
      journalled.push(written);
      // Awaited below, once the agent has ended.
      written.catch(() => undefined);
    }
    options.onProgress?.(context.run, progress);
  }

  const evidence = await runAgent({
    ...{ project, job, values, folders, prompt, inputs, tag, rehearsalUrl, signal, review, onProgress },
    beforePrompt: (guard) =>
      save(context, {
        prompted: 1,
        may_write: Number(canWrite(job) || job.settings !== undefined),
        guard: redact(JSON.stringify(guard)),
      }),
  });

  const verdict = judge(job, evidence);
  const { unmet } = await reviewOf(evidence, verdict.outcome, reviewed);
  const outcome = unmet.length > 0 ? failure("expectation", unmet.join("\n")) : verdict.outcome;
  const usd = evidence.prompted ? (evidence.usd ?? Math.max(job.limits.usd, usdSoFar)) : 0;
  await recordSession(context, evidence, {
    usd,
    warnings: [...verdict.warnings, ...waivedExpectations(context)],
    hasResult: outcome.status === "succeeded",
  });
  await Promise.all(journalled);
  return outcome.status === "succeeded" ? undefined : outcome;
}
