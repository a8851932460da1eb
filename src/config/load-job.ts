import { hash } from "node:crypto";
import { readItems } from "./items.ts";
import type { Job } from "./job.ts";
import { checkJob } from "./job-checks.ts";
import { jobSchema } from "./job-schema.ts";
import { type Complaint, ConfigError, type KeyPath } from "./problems.ts";
import type { Settings } from "./project-schema.ts";
import { readText } from "./read-file.ts";
import { checkTemplates, readPrompt } from "./template-checks.ts";
import type { YamlFile } from "./yaml-file.ts";

export function loadJob(root: string, name: string, yaml: YamlFile, settings: Settings): Job {
  const written = yaml.parse(jobSchema, {});
  const { budget, for_each: list, retention = settings.retention } = written;
  const items = list === undefined ? undefined : readItems(root, list);
  const job: Job = {
    ...written,
    name,
    file: yaml.file,
    fingerprint: hash("sha256", JSON.stringify([written, items, settings.budget])).slice(0, 16),
    items,
    budget: {
      day: budget.day ?? settings.budget.day / 2,
      month: budget.month ?? settings.budget.month / 2,
      item: budget.item,
    },
    retention: Math.min(retention, settings.retention),
  };
  const complaints = [...checkJob(job, settings, root), ...checkTemplates(job), ...checkFiles(root, job)];
  if (complaints.length > 0) throw yaml.errorFor(complaints);
  return job;
}

function checkFiles(root: string, job: Job): Complaint[] {
  const attempt = (path: KeyPath, read: () => unknown): Complaint[] => {
    try {
      read();
      return [];
    } catch (error) {
      if (error instanceof ConfigError) return [{ path, message: error.message }];
      throw error;
    }
  };
  const readable = (path: KeyPath, file?: string) => (file ? attempt(path, () => readText(root, file)) : []);
  return [
    ...attempt(["prompt"], () => readPrompt(root, job)),
    ...job.context.flatMap((file, index) => readable(["context", index], file)),
    ...readable(["settings"], job.settings),
    ...readable(["expect", "schema"], job.expect.schema),
  ];
}
