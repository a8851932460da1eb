import { join, resolve } from "node:path";
import type { Job } from "../config/job.ts";
import { fill, itemValues, placeholdersIn } from "../config/placeholders.ts";
import { builtInTools, programFiles, stepsOf } from "../config/rights.ts";
import { CONFIGURATION, HOME_SECRETS, SECRET_NAMES } from "../config/secret-places.ts";
import { secretsIn } from "../config/secrets.ts";
import { packageRoot } from "../package.ts";
import { isWithin, withLinksResolved } from "../paths.ts";
import { filesNamedByBrokenJobs } from "./broken-jobs.ts";
import type { AgentSetup } from "./request.ts";

/** Absolute globs. One that matches a folder covers all that is in it. */
export interface Protected {
  unreadable: string[];
  readOnly: string[];
}

export const LOCK_FILES = ["*.lock", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum"];
export const PROJECT_CODE = ["prompts", "hooks", "scripts", "runleash.lock"];

/** What no job's agent may read or change, wherever its workdir is. `pinned` are its vetted hooks' files. */
export function protectedPaths(setup: AgentSetup, env: Record<string, string>, pinned: string[]): Protected {
  const { project, folders } = setup;
  const jobs = [...project.jobs.values(), setup.job];
  const inProject = (template: string) => globOf(project.root, template);
  const anywhereIn = (folder: string, names: string[]) =>
    names.map((name) => `${literal(folder)}/**/${name}`);
  const { CREDENTIALS_DIRECTORY, RUNTIME_DIRECTORY } = project.secrets.environment;
  const secretPlaces = [
    ...HOME_SECRETS.map((name) => join(env.HOME ?? "/", name)),
    ...(env.CLAUDE_CONFIG_DIR ? [join(env.CLAUDE_CONFIG_DIR, ".credentials.json")] : []),
    ...[CREDENTIALS_DIRECTORY, RUNTIME_DIRECTORY].flatMap((folder) => folder || []),
  ];
  return {
    unreadable: [
      ...anywhereIn(folders.workdir, SECRET_NAMES),
      ...anywhereIn(folders.inputs, SECRET_NAMES),
      // A remote's URL may hold a token, but git cannot work without the file.
      ...anywhereIn(folders.workdir, builtInTools(setup.job).includes("Bash") ? [] : [".git/config"]),
      ...[...secretPlaces, project.stateFolder, ...othersWorkdirs(jobs, project.root, folders.workdir)].map(
        exactly,
      ),
      ...[".env", ...CONFIGURATION, ...secretFiles(project.settings), ...filesNamedByBrokenJobs(project)].map(
        inProject,
      ),
      ...jobs.flatMap((job) => privateFiles(job).map((template) => globOf(project.root, template, job.name))),
    ],
    readOnly: [
      ...anywhereIn(folders.workdir, [".git", ...LOCK_FILES]),
      ...[folders.inputs, join(packageRoot, "dist"), ...pinned].map(exactly),
      ...[...CONFIGURATION, ...PROJECT_CODE].map(inProject),
      ...jobs.flatMap(codeFiles).map((file) => inProject(fillWorkdir(file, folders.workdir))),
    ],
  };
}

/** Secrets, item lists and delivered results. */
function privateFiles(job: Job): string[] {
  const reports = job.deliver.flatMap((step) => ("file" in step ? step.file : []));
  return [...secretFiles({ ...job, items: undefined }), ...reports, ...(job.for_each ? [job.for_each] : [])];
}

function secretFiles(config: object): string[] {
  return secretsIn(config).flatMap((secret) => ("file" in secret ? secret.file : []));
}

/** The files that steer a job's runs, or that run with more rights than its agent. */
function codeFiles(job: Job): string[] {
  const servers = Object.values(job.mcp).flatMap((one) =>
    "command" in one ? [[one.command, ...one.args]] : [],
  );
  const scripts = stepsOf(job).flatMap(({ run, cwd }) =>
    programFiles(run).map((file) => (file === run[0] || /^[/{]/.test(file) ? file : join(cwd, file))),
  );
  const files = [job.prompt, ...job.context, job.settings, job.expect.schema];
  return [...files.filter((file) => file !== undefined), ...scripts, ...servers.flatMap(programFiles)]
    .map((file) => (job.workdir ? fillWorkdir(file, job.workdir) : file))
    .filter((file) => !/^\{\{ *(out|input|result|prepared|previous)/.test(file));
}

function fillWorkdir(template: string, workdir: string): string {
  return template.replace(/^\{\{ *workdir *\}\}/, () => workdir);
}

/** The items' own folders that lie inside this run's workdir. */
function othersWorkdirs(jobs: Job[], root: string, own: string): string[] {
  return jobs
    .flatMap(({ name, workdir, items = [] }) =>
      workdir ? items.map((item) => resolve(root, fill(workdir, { job: name, ...itemValues(item) }))) : [],
    )
    .map(withLinksResolved)
    .filter((folder) => folder !== own && isWithin(own, folder));
}

/** A glob for every path that a template can stand for. */
function globOf(root: string, template: string, job = "*"): string {
  const wildcards: Record<string, string> = { job, date: "????-??-??" };
  const values = placeholdersIn(template).map(({ name }) => [name, wildcards[name] ?? "*"]);
  return fill(exactly(resolve(root, template)), Object.fromEntries(values)).replace(/\*+/g, "*");
}

/** The CLI holds a link's target against the rules, so the rules must name targets. */
function exactly(path: string): string {
  return literal(withLinksResolved(path));
}

/** The sandbox ignores backslashes, so a special character becomes `?`, which errs on the side of denying. */
export function literal(path: string): string {
  return path.replace(/[*[\]\\]| $/g, "?");
}
