import { messageOf } from "../errors.ts";
import type { Job } from "./job.ts";
import { itemValues } from "./placeholders.ts";
import { credentialName, type Secrets, secretsIn, withNamesFilled } from "./secrets.ts";

/** Says what is unset among the secrets in a piece of configuration, for each of the job's items, but for those named in `elsewhere`. */
export function missingSecrets(
  secrets: Secrets,
  config: object,
  job?: Pick<Job, "name" | "items">,
  elsewhere: string[] = [],
): string[] {
  const missing = new Set<string>();
  for (const secret of secretsIn({ ...config, items: undefined })) {
    for (const item of job?.items ?? [undefined]) {
      try {
        const values = { job: job?.name ?? "", ...itemValues(item) };
        if (!elsewhere.includes(credentialName(withNamesFilled(secret, values))))
          secrets.read(secret, values);
      } catch (error) {
        missing.add(messageOf(error));
      }
    }
  }
  return [...missing];
}
