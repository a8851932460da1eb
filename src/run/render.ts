import { failure, type Outcome } from "../outcome.ts";
import { describeStepFailure, runStep } from "../process/step.ts";
import { transact } from "../store/db.ts";
import { replaceFiles } from "../store/files.ts";
import { type RunContext, save } from "./context.ts";
import { readFolder } from "./folder-files.ts";

/** Runs the `render` step and stores what it made, so that what is approved is what is delivered. */
export async function render(context: RunContext): Promise<Outcome | undefined> {
  const { job, run, folders } = context;
  if (!job.render) {
    // The job may have had the step when this run was last tried.
    await replaceFiles(context.db, run.id, "rendered", []);
    return undefined;
  }
  const rendered = await runStep(job.render, context);
  if (rendered.exitCode !== 0 || rendered.problem)
    return failure(
      "render",
      `${describeStepFailure(job.render, rendered)}\n\`runleash retry ${run.id}\` renders again, without asking the model.`,
    );
  if (rendered.stdout.toString().trim() === "") {
    return failure(
      "render",
      `\`${job.render.run.join(" ")}\` printed nothing. Its stdout is the text to deliver.`,
    );
  }
  const out = await readFolder(folders.out);
  await transact(context.db, async (db) => {
    await save(context, { retries: 0 }, db);
    await replaceFiles(db, run.id, "rendered", [{ name: "rendered.md", content: rendered.stdout }]);
    await replaceFiles(db, run.id, "out", out);
  });
  return undefined;
}
