import { messageOf } from "../errors.ts";
import type { Job } from "./job.ts";
import { itemValues } from "./placeholders.ts";
import { type Secrets, secretsIn } from "./secrets.ts";

/** Says what is unset among the secrets in a piece of configuration, for each of the job's items. */
export function missingSecrets(
  secrets: Secrets,
  config: object,
  job?: Pick<Job, "name" | "items">,
): string[] {
  const missing = new Set<string>();
  for (const secret of secretsIn({ ...config, items: undefined })) {
    for (const item of job?.items ?? [undefined]) {
      try {
        secrets.read(secret, { job: job?.name ?? "", ...itemValues(item) });
      } catch (error) {
        missing.add(messageOf(error));
      }
    }
  }
  return [...missing];
}
