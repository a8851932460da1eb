import type { Job } from "./job.ts";
import type { Complaint } from "./problems.ts";
import { suggest } from "./suggest.ts";

/** Checks what a job inherits through `after`. */
export function checkChain(job: Job, jobs: ReadonlyMap<string, Job>, allNames: string[]): Complaint[] {
  const complaints: Complaint[] = job.on.after.flatMap((name) => {
    const parent = jobs.get(name);
    if (parent?.for_each && job.for_each && parent.for_each !== job.for_each) {
      return [
        {
          path: ["for_each"],
          message: `must be the same list as "${name}" has, since each item follows its own run`,
        },
      ];
    }
    if (
      parent &&
      job.for_each &&
      !parent.for_each &&
      [...jobsBefore(parent, jobs)].some(({ items }) => items)
    ) {
      const message = `"${name}" runs once for each item of an earlier job, and every item here would get every one of those results. Give "${name}" the same for_each.`;
      return [{ path: ["on", "after"], message }];
    }
    if (parent) return [];
    const message = allNames.includes(name)
      ? `the job "${name}" has an error; fix it first`
      : `there is no job "${name}". ${suggest(name, allNames)}`;
    return [{ path: ["on", "after"], message }];
  });
  const earlier = jobsBefore(job, jobs);
  if (earlier.has(job)) {
    complaints.push({
      path: ["on", "after"],
      message: "leads back to this job, which would then run for ever",
    });
  }
  const fed = [job, ...earlier].find(({ on }) => on.webhook);
  if (job.trusted && fed) {
    const through = fed === job ? "" : ` through "${fed.name}"`;
    complaints.push({
      path: ["trusted"],
      message: `a webhook feeds this job${through}, so outsiders write part of what it reads. Let the agent only answer, and act on its answer with a \`deliver\` step.`,
    });
  }
  return complaints;
}

function jobsBefore(job: Job, jobs: ReadonlyMap<string, Job>): Set<Job> {
  const parentsOf = ({ on }: Job) => on.after.flatMap((name) => jobs.get(name) ?? []);
  const found = new Set(parentsOf(job));
  for (const earlier of found) for (const parent of parentsOf(earlier)) found.add(parent);
  return found;
}
