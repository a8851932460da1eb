import { readdirSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { builtInTools } from "../config/rights.ts";
import { CREDENTIAL_VARIABLES } from "../config/secret-places.ts";
import { isWithin, withLinksResolved } from "../paths.ts";
import { scratchRoots } from "../scratch.ts";
import { temporaryFolder } from "./environment.ts";
import { LOCK_FILES, literal } from "./protected-paths.ts";
import { Refused } from "./refusal.ts";
import type { AgentSetup } from "./request.ts";

/** The CLI's `sandbox` setting, for a job that has Bash in it. The deny rules apply inside it too. */
export function sandboxSettings(setup: AgentSetup, env: Record<string, string>) {
  const { job, folders, project } = setup;
  if (!job.sandbox || !builtInTools(job).includes("Bash")) return undefined;
  const awkward = [folders.workdir, folders.inputs, project.root].find((path) => /[*?[\]\\]/.test(path));
  if (awkward) {
    throw new Refused(
      "guard",
      `The sandbox for Bash cannot protect ${awkward}, because it reads * ? [ ] and \\ as wildcards. Rename the folder.`,
    );
  }
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    autoAllowBashIfSandboxed: false,
    network: { allowedDomains: job.sandbox.domains, strictAllowlist: true },
    credentials: {
      preset: "standard",
      envVars: CREDENTIAL_VARIABLES.map((name) => ({ name, mode: "deny" })),
    },
    filesystem: {
      denyRead: hiddenFolders(setup).map(literal),
      // The socket of the proxy for `domains` is in the temporary folder.
      allowRead: [folders.workdir, folders.inputs, temporaryFolder(folders), ...programFolders(env)],
      denyWrite: gitAndLockFiles(folders.workdir),
    },
  };
}

/** By itself the sandbox hides only the home folder. Other runs and other items are in these. */
function hiddenFolders({ project, folders }: AgentSetup): string[] {
  const itemParents = [...project.jobs.values()].flatMap(({ items, workdir }) =>
    items && workdir ? dirname(resolve(project.root, workdir.replace(/\{\{.*/, "item"))) : [],
  );
  const hidden = [...scratchRoots(), project.root, ...itemParents.map(withLinksResolved)];
  return [...new Set(hidden)].filter((folder) => !isWithin(folders.workdir, folder));
}

/** Node is often installed under the hidden home folder, with npm beside it. */
function programFolders({ PATH = "", HOME = "/" }: Record<string, string>): string[] {
  return PATH.split(delimiter)
    .filter((folder) => folder !== HOME && isWithin(HOME, folder) && folder.endsWith("/bin"))
    .flatMap((folder) => [folder, join(folder, "../lib/node_modules")]);
}

/** On Linux the sandbox ignores a wildcard in a rule against writing, so these are named one by one. */
function gitAndLockFiles(workdir: string): string[] {
  const isLockFile = (name: string) =>
    LOCK_FILES.some((lock) => (lock.startsWith("*") ? name.endsWith(lock.slice(1)) : name === lock));
  return readdirSync(workdir)
    .filter((name) => name === ".git" || isLockFile(name))
    .map((name) => join(workdir, name));
}
