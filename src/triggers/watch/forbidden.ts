import { homedir } from "node:os";
import { join } from "node:path";
import { secretsOfJob } from "../../config/job-secrets.ts";
import type { Project } from "../../config/project.ts";
import { CONFIGURATION, HOME_SECRETS } from "../../config/secret-places.ts";
import { secretsIn } from "../../config/secrets.ts";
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
    ...[...secretsIn(settings), ...[...jobs.values()].flatMap((job) => secretsOfJob(job, settings))].flatMap(
      (secret) => ("file" in secret ? secrets.placesOf(secret) : []),
    ),
  ];
  return [...new Set(paths.flatMap((path) => [path, withLinksResolved(path)]))];
}
