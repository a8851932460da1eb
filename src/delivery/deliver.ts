import { hash } from "node:crypto";
import { fillKnown, fillPath, placeholdersIn } from "../config/placeholders.ts";
import type { DeliveryStep, FileDelivery } from "../config/step-schema.ts";
import { Refusal, UsageError } from "../errors.ts";
import { failure, type Outcome } from "../outcome.ts";
import { transact } from "../store/db.ts";
import { laterRunThatDid, readStepStates, type StepState, writeStepState } from "../store/delivery-steps.ts";
import { updateRun } from "../store/runs.ts";
import { describeStep } from "./destinations.ts";
import { type DeliveryContext, type Parcel, readParcel, StepFailure } from "./parcel.ts";
import { deliverToChannel } from "./to-channel.ts";
import { deliverToCommand } from "./to-command.ts";
import { deliverToFile } from "./to-file.ts";

/** Takes the result through the `deliver` steps in order, leaving out those that an earlier attempt finished. */
export async function deliver(context: DeliveryContext): Promise<Outcome> {
  const { db, job, run, values, signal } = context;
  if (job.deliver.length === 0) return { status: "succeeded" };
  const parcel = await readParcel(db, run.id);
  if (!parcel) return failure("delivery", "The result is no longer stored. Run the job again.");
  const states = await readStepStates(db, run.id);
  const leftOut: string[] = [];
  for (const [index, step] of job.deliver.entries()) {
    const name = hash("sha256", JSON.stringify(step)).slice(0, 12);
    if (states.get(name) === "done") continue;
    signal.throwIfAborted();
    const newer = "file" in step && (await newerWriter(step, name, context));
    if (newer) {
      leftOut.push(`${fillPath(step.file, values)} was left as the newer run ${newer} wrote it.`);
      continue;
    }
    const problem =
      states.get(name) === "started" && !("file" in step)
        ? new StepFailure("runleash was stopped in the middle of it.", { outcomeUnknown: true })
        : await tryStep(step, name, parcel, context);
    if (problem)
      return describeFailure(
        `Delivery step ${index + 1} (${fillKnown(describeStep(step), values)})`,
        problem,
        run.id,
      );
  }
  if (leftOut.length > 0)
    await updateRun(db, run, { warnings: JSON.stringify([...JSON.parse(run.warnings), ...leftOut]) });
  return { status: "succeeded" };
}

/** A result that comes late, after a retry or an approval, must not replace a newer one at the same path. */
async function newerWriter({ file }: FileDelivery, name: string, { db, run }: DeliveryContext) {
  const varying = placeholdersIn(file).map(({ name }) => name);
  if (varying.includes("run")) return undefined;
  return laterRunThatDid(db, run, name, { sameDate: varying.includes("date") });
}

async function tryStep(
  step: DeliveryStep,
  name: string,
  parcel: Parcel,
  context: DeliveryContext,
): Promise<StepFailure | undefined> {
  const key = `${context.run.id}-${name}`;
  await record(context, name, "started");
  // That write may have waited out an outage, which has meanwhile ended the attempt.
  if (context.signal.aborted) {
    await record(context, name, undefined);
    throw context.signal.reason;
  }
  try {
    if ("file" in step) await deliverToFile(step, parcel, context);
    else if ("channel" in step) await deliverToChannel(step, parcel, context, key);
    else await deliverToCommand(step, parcel, context, key);
  } catch (error) {
    const problem =
      error instanceof UsageError || error instanceof Refusal ? new StepFailure(error.message) : error;
    if (!(problem instanceof StepFailure)) throw problem;
    if (!problem.facts.outcomeUnknown) await record(context, name, undefined);
    return problem;
  }
  await record(context, name, "done");
  return undefined;
}

function record({ db, run }: DeliveryContext, step: string, state: StepState | undefined): Promise<void> {
  return transact(db, async (db) => {
    if (!(await updateRun(db, run, { stage: "deliver" })))
      throw new Error("another process has taken the run over");
    await writeStepState(db, run.id, step, state);
  });
}

function describeFailure(step: string, { message, facts }: StepFailure, run: string): Outcome {
  const retry = `\`runleash retry ${run}\``;
  if (facts.outcomeUnknown) {
    return failure(
      "delivery",
      `${step}: outcome unknown. ${message}\nSee whether it arrived; if not, ${retry} sends it again.`,
    );
  }
  return failure(
    "delivery",
    `${step} failed: ${message}\n${retry} goes on from this step, without asking the model again.`,
    {
      transient: facts.transient,
      retryAt: facts.retryAfter && Date.now() + facts.retryAfter,
    },
  );
}
