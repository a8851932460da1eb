import type { JobFile } from "./job-schema.ts";
import type { Item } from "./placeholders.ts";

export interface Budget {
  day?: number | undefined;
  month?: number | undefined;
}

/** A validated job. Keys are named as in its file; durations are in ms; paths are relative to the project. */
export interface Job extends JobFile {
  name: string;
  file: string;
  /** Changes whenever the job's validated content does, or the project's budget. */
  fingerprint: string;
  items: Item[] | undefined;
  budget: { day: number; month: number; item: Budget };
  retention: number;
}

const itemsByName = new WeakMap<Job, Map<string, Item>>();

export function findItem(job: Job, name: string): Item | undefined {
  const items = itemsByName.get(job) ?? new Map(job.items?.map((item) => [item.name, item]));
  itemsByName.set(job, items);
  return items.get(name);
}
