import { requireJob } from "../config/project.ts";
import { usesSandbox } from "../config/rights.ts";
import { deliver } from "../delivery/deliver.ts";
import { Refusal, UsageError } from "../errors.ts";
import { failure, type Outcome } from "../outcome.ts";
import type { Runtime } from "../runtime.ts";
import { makeScratch, removeFolder } from "../scratch.ts";
import { attemptTag, type Run, reachesOut } from "../store/runs.ts";
import { type AgentOptions, consultAgent } from "./consult.ts";
import { type RunContext, save } from "./context.ts";
import { prepare } from "./prepare.ts";
import { render } from "./render.ts";
import { layOutWorkspace } from "./workspace.ts";

const REASON_BY_STAGE = { agent: "prepare", render: "render", deliver: "delivery" } as const;

/** Takes a run from the stage that it has reached to its outcome. */
export async function executeRun(
  { db, project }: Runtime,
  run: Run,
  signal: AbortSignal,
  options: AgentOptions,
): Promise<Outcome> {
  const job = requireJob(project, run.job);
  const tag = attemptTag(run);
  const scratch = await makeScratch(tag, { forSockets: usesSandbox(job) });
  let context: RunContext | undefined;
  try {
    context = {
      db,
      project,
      job,
      run,
      tag,
      signal,
      ...(await layOutWorkspace(db, project, job, run, scratch)),
    };
    const outcome = await passStages(context, options);
    // A stage that was stopped does not know why. A delivery still says best how far it got.
    const wasStopped =
      outcome.status === "cancelled" || (outcome.status === "failed" && outcome.reason !== "delivery");
    return signal.aborted && wasStopped ? signal.reason : outcome;
  } catch (error) {
    if (signal.aborted && error === signal.reason) return signal.reason;
    if (!(error instanceof UsageError || error instanceof Refusal)) throw error;
    return failure(REASON_BY_STAGE[(context?.run ?? run).stage], error.message);
  } finally {
    await removeFolder(scratch);
  }
}

async function passStages(context: RunContext, options: AgentOptions): Promise<Outcome> {
  if (context.run.stage === "agent") {
    const ending = (await prepare(context)) ?? (await consultAgent(context, options));
    if (ending) return ending;
  }
  if (context.run.stage === "render") {
    const ending = await render(context);
    if (ending) return ending;
    if (!reachesOut(context.run.mode)) return { status: "succeeded" };
    if (context.job.approve) return { status: "awaiting_approval" };
    await save(context, { stage: "deliver", retries: 0 });
  }
  return deliver(context);
}
