import type { SecretRef } from "../config/fields.ts";
import type { Job } from "../config/job.ts";
import type { Project } from "../config/project.ts";
import { credentialName, Secrets } from "../config/secrets.ts";
import { isWithin } from "../paths.ts";
import { findOnPath } from "../process/programs.ts";
import { isSudo, needsOf } from "./needs.ts";
import { isInTmp } from "./places.ts";
import { valuesOf, wordsOf } from "./unit-syntax.ts";

/** What keeps a job from working under the hardening of `unit`, the text of a unit and its drop-ins. */
export function hardeningObstacles(project: Project, job: Job, unit: string, reinstall: string): string[] {
  const { reads, writes, programs, sandbox } = needsOf(project, job);
  const isOn = (directive: string) => /^(yes|true|on|1)$/.test(valuesOf(unit, directive).at(-1) ?? "");
  const writable = wordsOf(unit, "ReadWritePaths").map((folder) => folder.replace(/^-/, ""));
  const isWritable = (path: string) => writable.some((folder) => isWithin(folder, path));
  const isHidden = (path: string) => isOn("PrivateTmp") && isInTmp(path) && !isWithin(project.root, path);
  const obstacles = [
    ...[...reads, ...writes]
      .filter(isHidden)
      .map((path) => `the service has a /tmp of its own. Move ${path}.`),
    ...writes
      .filter((path) => !isHidden(path) && !isWritable(path))
      .map((path) => `${path} is read-only to the service. Run \`${reinstall}\`.`),
    ...programs
      .filter((program) => isOn("NoNewPrivileges") && isSudo(program))
      .map(
        (program) =>
          `${program} cannot gain rights in the service. Give the account the access that it needs.`,
      ),
    ...(sandbox && isOn("RestrictNamespaces")
      ? [`Bash's sandbox needs a drop-in. Run \`${reinstall}\`.`]
      : []),
  ];
  return [...new Set(obstacles)];
}

/** The job's programs that are not on the unit's PATH. */
export function missingPrograms(project: Project, job: Job, unit: string): string[] {
  const { PATH } = environmentOf(unit);
  return [...new Set(needsOf(project, job).programs)].filter(
    (program) => !isSudo(program) && !findOnPath(program, PATH),
  );
}

/** The names of the secrets that the service would not find. It has none of the shell's variables. */
export function unseenSecrets({ root }: Project, secrets: SecretRef[], unit: string): string[] {
  if (valuesOf(unit, "EnvironmentFile").length > 0) return []; // That file is not ours to read.
  const isSeen = seenBy(unit, root);
  return [...new Set(secrets.filter((secret) => !isSeen(secret)).map(credentialName))];
}

/** The test of whether the service finds a secret. */
export function seenBy(unit: string, root: string): (secret: SecretRef) => boolean {
  const found = new Secrets(root, environmentOf(unit));
  const credentials = ["LoadCredential", "LoadCredentialEncrypted"]
    .flatMap((directive) => valuesOf(unit, directive))
    .map((value) => value.split(":")[0]);
  return (secret) => credentials.includes(credentialName(secret)) || found.find(secret) !== undefined;
}

function environmentOf(unit: string): NodeJS.ProcessEnv {
  return Object.fromEntries(wordsOf(unit, "Environment").map((entry) => entry.split(/=(.*)/, 2)));
}
