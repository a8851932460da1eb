import type { Db } from "./db.ts";
import type { DeliveryStepsTable } from "./tables.ts";

export type StepState = DeliveryStepsTable["state"];

export async function readStepStates(db: Db, run: string): Promise<Map<string, StepState>> {
  const rows = await db.selectFrom("delivery_steps").selectAll().where("run", "=", run).execute();
  return new Map(rows.map(({ step, state }) => [step, state]));
}

/** Undefined forgets the step: it is known not to have happened. */
export async function writeStepState(
  db: Db,
  run: string,
  step: string,
  state: StepState | undefined,
): Promise<void> {
  await db.deleteFrom("delivery_steps").where("run", "=", run).where("step", "=", step).execute();
  if (state) await db.insertInto("delivery_steps").values({ run, step, state }).execute();
}

export async function forgetUnfinishedSteps(db: Db, run: string): Promise<void> {
  await db.deleteFrom("delivery_steps").where("run", "=", run).where("state", "=", "started").execute();
}
