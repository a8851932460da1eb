import { Refusal } from "../errors.ts";
import { finishRun } from "../queue/conclude.ts";
import type { Runtime } from "../runtime.ts";
import { addEvents } from "../store/events.ts";
import { deleteEvent, type Run } from "../store/runs.ts";
import { type ForegroundOptions, runInForeground } from "./foreground.ts";
import { manualEvent, type RunRequest } from "./manual-event.ts";

/** Runs a job in this process. What cannot start now is not left queued. */
export async function runNow(
  runtime: Runtime,
  request: RunRequest,
  options: ForegroundOptions,
): Promise<Run[]> {
  const { db, project } = runtime;
  const event = manualEvent(runtime, request);
  const model = request.mode === "rehearsal" ? await startRehearsalModel() : undefined;
  let ids: string[] = [];

  async function queue(owner: string) {
    ids = (await addEvents(db, [{ ...event, owner }])).flat();
    return ids;
  }

  async function giveUp(waiting: { run: Run; why: string }[]) {
    const [first] = waiting;
    if (first && waiting.length === ids.length) {
      await deleteEvent(db, first.run.event);
      throw new Refusal(`${request.job} cannot start now. ${first.why}`);
    }
    for (const { run, why } of waiting)
      await finishRun(db, project, run, { status: "cancelled", message: `It could not start. ${why}` });
  }

  return runInForeground(runtime, { queue, giveUp }, { ...options, rehearsalUrl: model?.url }).finally(
    model?.stop,
  );
}

export async function startRehearsalModel() {
  const [{ startScriptedModel }, { rehearsalScript }] = await Promise.all([
    import("../rehearsal/model.ts"),
    import("../rehearsal/script.ts"),
  ]);
  return startScriptedModel(rehearsalScript);
}
