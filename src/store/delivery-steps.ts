import type { Db } from "./db.ts";
import type { Run } from "./runs.ts";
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

/** Whether a step began and was never heard of again, so that it may have had its effect. */
export async function hasUnfinishedStep(db: Db, run: string): Promise<boolean> {
  return [...(await readStepStates(db, run)).values()].includes("started");
}

/** The newest run of the same job and item that came after `run`, for no earlier date, and has finished this step. */
export async function laterRunThatDid(
  db: Db,
  run: Run,
  step: string,
  { sameDate }: { sameDate: boolean },
): Promise<string | undefined> {
  const later = await db
    .selectFrom("runs")
    .innerJoin("delivery_steps", "delivery_steps.run", "runs.id")
    .select("runs.id")
    .where("job", "=", run.job)
    .where("item", "=", run.item)
    .where("seq", ">", run.seq)
    .where("date", sameDate ? "=" : ">=", run.date)
    .where("started_at", "is not", null)
    .where("step", "=", step)
    .where("state", "=", "done")
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  return later?.id;
}
