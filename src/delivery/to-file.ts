import { createHash } from "node:crypto";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fill, fillPath } from "../config/placeholders.ts";
import { canWrite } from "../config/rights.ts";
import type { FileDelivery } from "../config/step-schema.ts";
import { messageOf } from "../errors.ts";
import { isWithin, withLinksResolved } from "../paths.ts";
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
    const path = join(withLinksResolved(dirname(named)), basename(named));
    if (followsLinkInWorkdir(named, path, context)) {
      throw new StepFailure(`${named} lies behind a link in workdir, which the agent could have made.`);
    }
    await mkdir(dirname(path), { recursive: true });
    // Recorded before it appears, so that a watcher knows whose it is.
    const hash = createHash("sha256").update(content).digest("hex");
    await recordWrittenFiles(db, [{ path, hash, job: job.name, depth: run.depth, at: Date.now() }]);
    await replaceAtomically(path, content, run.id);
  } catch (error) {
    if (error instanceof StepFailure) throw error;
    throw new StepFailure(messageOf(error), { transient: messageOf(error).startsWith("ENOSPC") });
  }
}

/** The workdir may itself be reached through a link, so a path may spell it either way. */
function followsLinkInWorkdir(
  named: string,
  real: string,
  { project, job, values }: DeliveryContext,
): boolean {
  if (!job.workdir || !canWrite(job)) return false;
  return [resolve(project.root, fillPath(job.workdir, values)), values.workdir].some(
    (folder) => isWithin(folder, named) && join(values.workdir, relative(folder, named)) !== real,
  );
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
      // The umask may have removed permissions that a reader, such as a web server, needs.
      .then(() => old && file.chmod(old.mode))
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
