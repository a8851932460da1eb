import { formatUsd } from "../money.ts";
import { checkChannelDelivery, checkNotify } from "./channel-checks.ts";
import type { Job } from "./job.ts";
import { placeholdersIn } from "./placeholders.ts";
import type { Complaint } from "./problems.ts";
import type { Settings } from "./project-schema.ts";

import { checkExpectedTools, wideRights } from "./rights.ts";

/** What the schema cannot see: how a job's keys fit each other and the project. */
export function checkJob(job: Job, settings: Settings, root: string): Complaint[] {
  return [
    ...checkBudgets(job, settings),
    ...checkRights(job, root),
    ...checkExpectedTools(job),
    ...checkItems(job),
    ...checkNotify(job.notify, settings),
    ...job.deliver.flatMap((step, index) =>
      "channel" in step ? checkChannelDelivery(step, ["deliver", index], settings) : [],
    ),
  ];
}

function checkBudgets(job: Job, settings: Settings): Complaint[] {
  const budgets = {
    "the project's": settings.budget,
    "this job's": job.budget,
    "an item's": job.budget.item,
  };
  for (const [whose, budget] of Object.entries(budgets)) {
    for (const period of ["day", "month"] as const) {
      const limit = budget[period];
      if (limit === undefined || job.limits.usd <= limit) continue;
      const message = `a run may cost ${formatUsd(job.limits.usd)}, more than ${whose} budget of ${formatUsd(limit)} a ${period}, so it could never start. Lower limits.usd or raise the budget. A job's is half of the project's unless it sets one.`;
      return [{ path: ["limits", "usd"], message }];
    }
  }
  return [];
}

function checkRights(job: Job, root: string): Complaint[] {
  if (job.trusted) return [];
  return wideRights(job, root).map(({ path, message }) => ({
    path,
    message: `${message} needs \`trusted: true\`. Safer: let the agent only answer, and act on its answer with a \`deliver\` step.${message.startsWith("unscoped") ? " Or name what it may change, as in Edit(docs/**)." : ""}`,
  }));
}

function checkItems(job: Job): Complaint[] {
  if (!job.items) {
    const hasItemBudget = Object.keys(job.budget.item).length > 0;
    return hasItemBudget ? [{ path: ["budget", "item"], message: "has no effect without for_each" }] : [];
  }
  const isShared = (path: string, ...unique: string[]) =>
    !placeholdersIn(path).some(({ name }) => unique.includes(name));
  const complaints: Complaint[] = job.deliver.flatMap((step, index) =>
    "file" in step && isShared(step.file, "item.name", "run")
      ? [
          {
            path: ["deliver", index, "file"],
            message: "needs {{item.name}}, or the items would overwrite each other's result",
          },
        ]
      : [],
  );
  if (job.workdir && isShared(job.workdir, "item.name")) {
    complaints.push({
      path: ["workdir"],
      message: "needs {{item.name}}, or one item could read another's files",
    });
  }
  return complaints;
}
