import { homedir } from "node:os";
import { join } from "node:path";
import type { Job } from "../../config/job.ts";
import { itemValues } from "../../config/placeholders.ts";
import type { Project } from "../../config/project.ts";
import { CONFIGURATION, HOME_SECRETS } from "../../config/secret-places.ts";
import { secretsIn, withNamesFilled } from "../../config/secrets.ts";
import { UsageError } from "../../errors.ts";
import { withLinksResolved } from "../../paths.ts";

/** The state and every file that may hold a secret, each also under its real name. */
export function forbiddenPaths(project: Project): string[] {
  const { root, stateFolder, settings, secrets, jobs } = project;
  const credentials = secrets.environment.CREDENTIALS_DIRECTORY;
  const paths = [
    stateFolder,
    ...[".env", ...CONFIGURATION].map((name) => join(root, name)),
    ...HOME_SECRETS.map((name) => join(homedir(), name)),
    ...(credentials ? [credentials] : []),
    ...[...secretsIn(settings), ...[...jobs.values()].flatMap(secretsOf)].flatMap((secret) =>
      "file" in secret ? secrets.placesOf(secret) : [],
    ),
  ];
  return [...new Set(paths.flatMap((path) => [path, withLinksResolved(path)]))];
}

function secretsOf(job: Job) {
  return secretsIn({ ...job, items: undefined }).flatMap((secret) =>
    (job.items ?? [undefined]).flatMap((item) => {
      try {
        return [withNamesFilled(secret, { job: job.name, ...itemValues(item) })];
      } catch (error) {
        // This item gives the secret no name, so no file holds it.
        if (error instanceof UsageError) return [];
        throw error;
      }
    }),
  );
}
