import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { findItem } from "../config/job.ts";
import { secretBearers } from "../config/job-secrets.ts";
import { missingSecrets } from "../config/missing-secrets.ts";
import { checkDestinations } from "../delivery/destinations.ts";
import { failure, type Outcome } from "../outcome.ts";
import { describeStepFailure, runStep } from "../process/step.ts";
import { redactBytes } from "../redaction.ts";
import { transact } from "../store/db.ts";
import { replaceFiles } from "../store/files.ts";
import { lastGoodHash, reachesOut } from "../store/runs.ts";
import { type RunContext, save } from "./context.ts";
import { readFolder } from "./folder-files.ts";

/** Runs the `prepare` steps. Returns an outcome if the run ends here, at no cost. */
export async function prepare(context: RunContext): Promise<Outcome | undefined> {
  const missing = secretsMissingFor(context);
  if (missing.length > 0) return failure("prepare", missing.join(" "));
  if (reachesOut(context.run.mode)) checkDestinations(context.job, context.values);
  if (context.job.prepare.length === 0) return undefined;

  const outputs: Buffer[] = [];
  const watched: Buffer[] = [];
  for (const step of context.job.prepare) {
    const result = await runStep(step, context);
    const { exitCode = -1, problem, stdout } = result;
    if (!problem && step.skip.includes(exitCode)) {
      return {
        status: "skipped",
        message: `\`${step.run.join(" ")}\` exited ${exitCode}: there is nothing to do.`,
      };
    }
    if (problem || ![0, ...step.ok].includes(exitCode))
      return failure("prepare", describeStepFailure(step, result));
    outputs.push(stdout);
    if (step.skip_unchanged) watched.push(stdout);
  }
  // Throws if the steps have left more than can be kept with a result.
  await readFolder(context.folders.out);

  const hash = watched.length > 0 ? createHash("sha256").update(Buffer.concat(watched)).digest("hex") : null;
  const content = redactBytes(Buffer.concat(outputs));
  // A preview or a rehearsal is there to be looked at, so it is never skipped as unchanged.
  const isUnchanged =
    hash !== null && reachesOut(context.run.mode) && hash === (await lastGoodHash(context.db, context.run));
  await writeFile(context.values.prepared, content);
  await transact(context.db, async (db) => {
    await save(context, { prepared_hash: hash }, db);
    await replaceFiles(db, context.run.id, "prepared", [
      { name: basename(context.values.prepared), content },
    ]);
  });
  return isUnchanged
    ? { status: "skipped", message: "Nothing has changed since the last good run." }
    : undefined;
}

/** Finding out now spares paying for a result that could not be delivered. */
function secretsMissingFor({ project, job, run }: RunContext): string[] {
  const deliver = reachesOut(run.mode) ? job.deliver : [];
  const { on: _, ...used } = secretBearers({ ...job, deliver }, project.settings);
  const item = findItem(job, run.item);
  return missingSecrets(project.secrets, used, { name: job.name, items: item && [item] });
}
