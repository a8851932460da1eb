import type { Step } from "../config/step-schema.ts";
import { describeStepFailure, runStep, wasCutShort } from "../process/step.ts";
import { type DeliveryContext, type Parcel, StepFailure } from "./parcel.ts";

/** EX_TEMPFAIL of sysexits.h: the command's way to say "try me again later". */
const TRY_AGAIN = 75;

export async function deliverToCommand(
  step: Step,
  parcel: Parcel,
  context: DeliveryContext,
  key: string,
): Promise<void> {
  const result = await runStep(step, {
    ...context,
    env: { RUNLEASH_IDEMPOTENCY_KEY: key },
    input: parcel.text.toString(),
  });
  if (result.exitCode === 0 && !result.problem) return;
  throw new StepFailure(describeStepFailure(step, result), {
    transient: result.exitCode === TRY_AGAIN,
    outcomeUnknown: wasCutShort(result),
  });
}
