import type { Project } from "../config/project.ts";
import { CREDENTIAL_VARIABLES } from "../config/secret-places.ts";
import { Refusal, UsageError } from "../errors.ts";
import { entryPoint } from "../package.ts";
import { type Account, currentAccount, ownsState, projectOwner } from "../service/account.ts";
import { install } from "../service/install.ts";
import { unseenSecrets } from "../service/obstacles.ts";
import { installedFor, isInTmp, type Places, placesOf, readInstalled } from "../service/places.ts";
import { unitFor, usesLogin, wholeText } from "../service/unit.ts";
import {
  installCommand,
  jobWarnings,
  lingerWarning,
  projectSecrets,
  whereSecretsGo,
} from "../service/warnings.ts";

export interface ServiceOptions {
  install?: boolean;
  user?: boolean;
  /** For a second project on one machine: the unit becomes runleash-NAME. */
  name?: string;
}

export interface ServiceSetUp {
  unit: string;
  written: string[];
  /** What is left for a person to do, in order. */
  left: string[];
}

const ACCOUNT_TO_MAKE = { name: "runleash", home: "/var/lib/runleash" };

export async function setUpService(project: Project, options: ServiceOptions): Promise<ServiceSetUp> {
  for (const error of project.broken.values()) throw error; // Its folders would be left out of the unit.
  const places = choosePlaces(project, options);
  const owner = options.user ? currentAccount() : await projectOwner(project);
  const account = options.user || owner?.uid !== 0 ? owner : undefined;
  const unit = unitFor(project, places, account ?? ACCOUNT_TO_MAKE);
  const blockers = [...accountBlockers(project, account), ...placeBlockers(project)];
  const { home } = account ?? ACCOUNT_TO_MAKE;
  if (!options.install) {
    const left = [...blockers, ...warnings(project, places, wholeText(unit), home)];
    return { unit: wholeText(unit), written: [], left: [...left, `Install it: ${installCommand(places)}`] };
  }
  if (!account || blockers.length > 0) throw new Refusal(blockers.join("\n"));
  if (!options.user && process.getuid?.() !== 0) {
    throw new Refusal(
      `Only root can install a system service. Run \`${installCommand(places)}\`, or add --user.`,
    );
  }
  const written = await install(project, places, account, unit);
  const installed = readInstalled(places);
  return {
    unit: installed,
    written,
    left: [...warnings(project, places, installed, home), ...howToStart(places)],
  };
}

function choosePlaces({ root }: Project, { user, name }: ServiceOptions): Places {
  if (name !== undefined && !/^\w[\w-]{0,63}$/.test(name))
    throw new UsageError("--name takes letters, digits, - and _.");
  const scope = user ? "user" : "system";
  if (name) return placesOf(scope, `runleash-${name}`);
  return installedFor(root).find((places) => places.scope === scope) ?? placesOf(scope, "runleash");
}

function accountBlockers(project: Project, account: Account | undefined): string[] {
  const { name, home } = ACCOUNT_TO_MAKE;
  if (!account) {
    return [
      `The service runs as the project's owner, which must be an account other than root:\n  sudo useradd --system --create-home --home-dir ${home} ${name}\n  sudo chown -R ${name}: ${quoted(project.root)}`,
    ];
  }
  if (ownsState(project, account)) return [];
  return [
    `The state belongs to another account: sudo chown -R ${account.name}: ${quoted(project.stateFolder)}`,
  ];
}

function placeBlockers({ root, stateFolder }: Project): string[] {
  const hidden = [root, stateFolder, entryPoint, process.execPath].find(isInTmp);
  return hidden ? [`The service has a /tmp of its own, so it cannot see ${hidden}. Move it.`] : [];
}

function warnings(project: Project, places: Places, unit: string, home: string): string[] {
  const jobs = [...project.jobs.values()];
  const unseen = unseenSecrets(project, projectSecrets(project, jobs), unit);
  const isKey = (name: string) => CREDENTIAL_VARIABLES.includes(name);
  const isUnpaid = unseen.filter(isKey).length === CREDENTIAL_VARIABLES.length && !usesLogin(project, home);
  const wanted = [...(isUnpaid ? ["ANTHROPIC_API_KEY"] : []), ...unseen.filter((name) => !isKey(name))];
  return [
    ...(wanted.length > 0 ? [`Provide ${wanted.join(", ")}. ${whereSecretsGo(places)}`] : []),
    ...jobWarnings(project, jobs, places, unit),
    ...lingerWarning(places),
  ];
}

function howToStart({ scope, name }: Places): string[] {
  const systemctl = scope === "user" ? "systemctl --user" : "sudo systemctl";
  return [
    `Start it: ${systemctl} daemon-reload && ${systemctl} enable ${name} && ${systemctl} restart ${name}`,
    `Follow its log: ${systemctl.replace("systemctl", "journalctl")} -fu ${name}`,
  ];
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
