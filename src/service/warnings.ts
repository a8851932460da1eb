import { homedir } from "node:os";
import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { CREDENTIAL_VARIABLES } from "../config/secret-places.ts";
import { credentialName, secretsIn } from "../config/secrets.ts";
import { currentAccount } from "./account.ts";
import { needsOf } from "./needs.ts";
import { hardeningObstacles, missingPrograms, seenBy, unseenSecrets } from "./obstacles.ts";
import { installedFor, isLingering, type Places, placesOf, readInstalled } from "./places.ts";
import { unitFor, wholeText } from "./unit.ts";

/** For `check`: what would fail under the installed unit or, with none, under the one that `service` prints. */
export function serviceWarnings(project: Project, jobs: Job[]): string[] {
  if (process.platform !== "linux") return [];
  const installed = installedFor(project.root);
  if (installed.length > 0) {
    return installed.flatMap((places) => {
      const unit = readInstalled(places);
      const forgotten = unseenSecrets(project, projectSecrets(project, jobs), unit).filter(
        (name) => project.secrets.environment[name],
      );
      return [
        ...jobWarnings(project, jobs, places, unit),
        ...forgotten.map((name) => `${name} is set only in this shell. ${whereSecretsGo(places)}`),
        ...lingerWarning(places),
      ];
    });
  }
  const places = placesOf("system", "runleash");
  const unit = wholeText(unitFor(project, places, { name: "runleash", home: homedir() }));
  return jobs.flatMap((job) =>
    hardeningObstacles(project, job, unit, installCommand(places)).map(
      (obstacle) => `${job.name} would fail as a systemd service: ${obstacle}`,
    ),
  );
}

/** The names of the secrets that an installed service has, and this shell has not. */
export function serviceOnlySecrets(project: Project, jobs: Job[]): string[] {
  const tests = installedFor(project.root).map((places) => seenBy(readInstalled(places), project.root));
  const only = projectSecrets(project, jobs).filter(
    (secret) => tests.some((isSeen) => isSeen(secret)) && !project.secrets.find(secret),
  );
  return [...new Set(only.map(credentialName))];
}

export function jobWarnings(project: Project, jobs: Job[], places: Places, unit: string): string[] {
  const reinstall = installCommand(places);
  return jobs.flatMap((job) =>
    [
      ...hardeningObstacles(project, job, unit, reinstall),
      ...missingPrograms(project, job, unit).map(
        (program) =>
          `${program} is not on the service's PATH. Give its full path, or run \`${reinstall}\` with it on the PATH.`,
      ),
    ].map((obstacle) => `${job.name} cannot work under ${places.name}.service: ${obstacle}`),
  );
}

export function projectSecrets(project: Project, jobs: Job[]) {
  return [
    ...CREDENTIAL_VARIABLES.map((env) => ({ env })),
    ...secretsIn(project.settings),
    ...jobs.flatMap((job) => needsOf(project, job).secrets),
  ];
}

export function whereSecretsGo(places: Places): string {
  return `The service reads .env, and each file that is in ${places.credentials} when you run \`${installCommand(places)}\`.`;
}

export function lingerWarning({ scope }: Places, account?: string): string[] {
  if (scope === "system") return [];
  const name = account ?? currentAccount().name;
  if (isLingering(name)) return [];
  return [`Logging out stops a user service. Keep it running: loginctl enable-linger ${name}`];
}

export function installCommand({ scope, name }: Places): string {
  const command = scope === "user" ? "runleash service --install --user" : "sudo runleash service --install";
  return name === "runleash" ? command : `${command} --name ${name.replace(/^runleash-/, "")}`;
}
