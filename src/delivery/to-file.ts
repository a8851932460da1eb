import { createHash } from "node:crypto";
import { mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { fill, fillPath } from "../config/placeholders.ts";
import { canWrite } from "../config/rights.ts";
import type { FileDelivery } from "../config/step-schema.ts";
import { messageOf } from "../errors.ts";
import { isWithin } from "../paths.ts";
import { recordWrittenFiles } from "../store/written-files.ts";
import { type DeliveryContext, fileOf, type Parcel, StepFailure } from "./parcel.ts";

export async function deliverToFile(
  step: FileDelivery,
  parcel: Parcel,
  context: DeliveryContext,
): Promise<void> {
  const { db, project, job, run, values } = context;
  const content = step.from ? fileOf(parcel, fill(step.from, values)).content : endedWithNewline(parcel.text);
  const named = resolve(project.root, fillPath(step.file, values));
  try {
    await mkdir(dirname(named), { recursive: true });
    const path = join(await realpath(dirname(named)), basename(named));
    if (canWrite(job) && isWithin(values.workdir, named) && path !== named) {
      throw new StepFailure(`${named} lies behind a link in workdir, which the agent could have made.`);
    }
    // Recorded before it appears, so that a watcher knows whose it is.
    const hash = createHash("sha256").update(content).digest("hex");
    await recordWrittenFiles(db, [{ path, hash, job: job.name, depth: run.depth, at: Date.now() }]);
    await replaceAtomically(path, content, run.id);
  } catch (error) {
    if (error instanceof StepFailure) throw error;
    throw new StepFailure(messageOf(error), { transient: messageOf(error).startsWith("ENOSPC") });
  }
}

function endedWithNewline(text: Buffer): Buffer {
  return text.at(-1) === 0x0a ? text : Buffer.concat([text, Buffer.from("\n")]);
}

/** A reader sees the old file or the new one, whole, even after a power cut. */
async function replaceAtomically(path: string, content: Buffer, run: string): Promise<void> {
  const draft = join(dirname(path), `.runleash-${run}.tmp`);
  const old = await stat(path).catch(() => undefined);
  try {
    await rm(draft, { force: true });
    const file = await open(draft, "wx", old?.mode);
    await file
      .writeFile(content)
      .then(() => file.sync())
      .finally(() => file.close());
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}
