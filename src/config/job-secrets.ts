import { UsageError } from "../errors.ts";
import type { SecretRef } from "./fields.ts";
import type { Job } from "./job.ts";
import { itemValues } from "./placeholders.ts";
import type { Settings } from "./project-schema.ts";
import { secretsIn, withNamesFilled } from "./secrets.ts";

/** All that may name a secret of the job's: its own keys, and the channels that it delivers to. */
export function secretBearers(job: Job, settings: Settings) {
  const channels = job.deliver.map((step) => "channel" in step && settings.channels[step.channel]);
  return { ...job, items: undefined, channels };
}

/** Every secret that the job needs, under each of the names that its items give it. */
export function secretsOfJob(job: Job, settings: Settings): SecretRef[] {
  return secretsIn(secretBearers(job, settings)).flatMap((secret) =>
    (job.items ?? [undefined]).flatMap((item) => {
      try {
        return withNamesFilled(secret, { job: job.name, ...itemValues(item) });
      } catch (error) {
        // This item gives the secret no name, which `check` tells of.
        if (error instanceof UsageError) return [];
        throw error;
      }
    }),
  );
}
