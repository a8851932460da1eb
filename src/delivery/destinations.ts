import { findItem, type Job } from "../config/job.ts";
import { fillKnown, fillPath, fillRequired, itemValues, type Values } from "../config/placeholders.ts";
import type { DeliveryStep } from "../config/step-schema.ts";

export function describeStep(step: DeliveryStep): string {
  if ("file" in step) return `file ${step.file}`;
  if ("run" in step) return `command ${step.run[0]}`;
  return `channel ${step.channel}${step.to.length > 0 ? ` to ${step.to.join(", ")}` : ""}`;
}

/** Where a run's result will go, for the person who approves it. */
export function destinationsOf(job: Job, run: { id: string; item: string | null; date: string }): string[] {
  const values = { job: job.name, run: run.id, date: run.date, ...itemValues(findItem(job, run.item ?? "")) };
  return job.deliver.map((step) => fillKnown(describeStep(step), values));
}

/** Throws if the item lacks a value that a path or a recipient needs. */
export function checkDestinations(job: Job, values: Values): void {
  for (const step of job.deliver) {
    if ("file" in step) fillPath(step.file, values);
    if ("channel" in step) for (const recipient of step.to) fillRequired(recipient, values);
  }
}
