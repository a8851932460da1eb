import type { Job } from "../config/job.ts";
import { requireJob } from "../config/project.ts";
import { suggest } from "../config/suggest.ts";
import { UsageError } from "../errors.ts";
import type { Runtime } from "../runtime.ts";
import { addEvents, type NewEvent } from "../store/events.ts";
import type { StoredFile } from "../store/files.ts";
import type { Mode } from "../store/tables.ts";
import { utcDate } from "../time.ts";

export interface RunRequest {
  job: string;
  item?: string | undefined;
  input?: StoredFile | undefined;
  date?: string | undefined;
  mode?: Mode;
}

export function manualEvent(
  { project }: Runtime,
  { job: name, item, input, date, mode }: RunRequest,
): NewEvent {
  const job = requireJob(project, name);
  if (date !== undefined && !isDate(date))
    throw new UsageError(`--date needs a date such as 2027-01-04, found "${date}".`);
  const items = item === undefined ? undefined : [requireItem(job, item)];
  return { job, trigger: "manual", summary: "by hand", items, inputs: input ? [input] : [], date, mode };
}

/** Leaves the runs to the daemon. Returns their ids. */
export async function queueRun(runtime: Runtime, request: RunRequest): Promise<string[]> {
  const ids = await addEvents(runtime.db, [manualEvent(runtime, request)]);
  runtime.nudges.emit("queued");
  return ids.flat();
}

function requireItem(job: Job, wanted: string): string {
  if (!job.items) throw new UsageError(`${job.name} has no for_each list, so it has no items.`);
  const names = job.items.map(({ name }) => name);
  const name = names.find((name) => name.toLowerCase() === wanted.normalize().toLowerCase());
  if (name) return name;
  throw new UsageError(`${job.for_each} has no item "${wanted}". ${suggest(wanted, names)}`);
}

function isDate(text: string): boolean {
  const at = Date.parse(text);
  return !Number.isNaN(at) && utcDate(at) === text;
}
