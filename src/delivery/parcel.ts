import type { Job } from "../config/job.ts";
import type { Values } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import { suggest } from "../config/suggest.ts";
import { Refusal } from "../errors.ts";
import type { Db } from "../store/db.ts";
import { readFile, readFiles, type StoredFile } from "../store/files.ts";
import type { Run } from "../store/runs.ts";

export interface DeliveryContext {
  db: Db;
  project: Project;
  job: Job;
  run: Run;
  values: Values & { workdir: string };
  tag: string;
  signal: AbortSignal;
}

/** What is delivered. It comes from the store, so it is redacted, and the same on every try. */
export interface Parcel {
  text: Buffer;
  files: StoredFile[];
}

/** A step that did not go through. */
export class StepFailure extends Error {
  constructor(
    message: string,
    readonly facts: { transient?: boolean; outcomeUnknown?: boolean; retryAfter?: number | undefined } = {},
  ) {
    super(message);
  }
}

export async function readParcel(db: Db, run: string): Promise<Parcel | undefined> {
  const text = (await readFile(db, run, "rendered")) ?? (await readFile(db, run, "result"));
  return text && { text: text.content, files: await readFiles(db, run, "out") };
}

export function fileOf({ files }: Parcel, name: string): StoredFile {
  const file = files.find((candidate) => candidate.name === name);
  if (file) return file;
  throw new Refusal(
    `No step left "${name}" in {{out}}. ${suggest(
      name,
      files.map((candidate) => candidate.name),
    )}`,
  );
}
