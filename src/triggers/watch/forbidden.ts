import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Job } from "../../config/job.ts";
import { itemValues } from "../../config/placeholders.ts";
import type { Project } from "../../config/project.ts";
import { secretsIn, withNamesFilled } from "../../config/secrets.ts";
import { UsageError } from "../../errors.ts";

/** The state and every file that holds a secret, each also under its real name. */
export function forbiddenPaths(project: Project): string[] {
  const { root, stateFolder, settings, secrets, jobs } = project;
  const credentials = secrets.environment.CREDENTIALS_DIRECTORY;
  const paths = [
    stateFolder,
    join(root, ".env"),
    ...(credentials ? [credentials] : []),
    ...[...secretsIn(settings), ...[...jobs.values()].flatMap(secretsOf)].flatMap((secret) =>
      "file" in secret ? secrets.placesOf(secret) : [],
    ),
  ];
  return [...new Set(paths.flatMap((path) => (existsSync(path) ? [path, realpathSync(path)] : [path])))];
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
