import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { checkChain } from "./chain-checks.ts";
import { checkNotify } from "./channel-checks.ts";
import { NAME_PATTERN } from "./fields.ts";
import type { Job } from "./job.ts";
import { loadJob } from "./load-job.ts";
import { missingSecrets } from "./missing-secrets.ts";
import { ConfigError } from "./problems.ts";
import { projectSchema, type Settings } from "./project-schema.ts";
import { stampOfFile } from "./read-file.ts";
import { Secrets } from "./secrets.ts";
import { suggest } from "./suggest.ts";
import { YamlFile } from "./yaml-file.ts";

export interface Project {
  /** Absolute, with links resolved. */
  root: string;
  stateFolder: string;
  settings: Settings;
  secrets: Secrets;
  /** Of the settings file and `.env`, taken just before they were read. */
  stamps: Record<string, string>;
  jobs: ReadonlyMap<string, Job>;
  /** Jobs whose files have errors, by name. They never stop the others. */
  broken: ReadonlyMap<string, ConfigError>;
}

/** A project without its jobs, for commands that need only the store. */
export type ProjectBase = Omit<Project, "jobs" | "broken">;

export function loadProjectBase(folder: string, environment = process.env): ProjectBase {
  const settingsFile = findSettingsFile(folder);
  if (!settingsFile && !existsSync(join(folder, "jobs"))) {
    throw new UsageError(
      `${resolve(folder)} has no runleash.yaml and no jobs/ folder. Make a project with \`runleash init\`, or point to one with -C DIR.`,
    );
  }
  const root = realpathSync(folder);
  const shared = [settingsFile ?? "runleash.yaml", ".env"];
  const stamps = Object.fromEntries(shared.map((file) => [file, stampOfFile(root, file)]));
  const settings = settingsFile ? readSettings(new YamlFile(root, settingsFile)) : projectSchema.parse({});
  const secrets = new Secrets(root, environment);
  // Looking a secret up is what gets it redacted, so look up all of them before anything is said.
  missingSecrets(secrets, settings);
  return { root, settings, secrets, stamps, stateFolder: resolve(root, settings.state) };
}

export function loadProject(folder: string, environment = process.env): Project {
  const base = loadProjectBase(folder, environment);
  const jobs = new Map<string, Job>();
  const sources = new Map<string, YamlFile>();
  const broken = new Map<string, ConfigError>();
  const files = jobFiles(base.root);
  for (const { name, file } of files) {
    try {
      checkName(name, file, files);
      const yaml = new YamlFile(base.root, file);
      jobs.set(name, loadJob(base.root, name, yaml, base.settings));
      sources.set(name, yaml);
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      broken.set(name, error);
    }
  }
  const allNames = files.map(({ name }) => name);
  const loaded = new Map(jobs);
  for (const [name, job] of loaded) {
    missingSecrets(base.secrets, job, job);
    const complaints = checkChain(job, loaded, allNames);
    const error = complaints.length > 0 && sources.get(name)?.errorFor(complaints);
    if (!error) continue;
    broken.set(name, error);
    jobs.delete(name);
  }
  return { ...base, jobs, broken };
}

export function requireJob({ jobs, broken }: Project, name: string): Job {
  const job = jobs.get(name);
  if (job) return job;
  throw (
    broken.get(name) ??
    new UsageError(`There is no job "${name}". ${suggest(name, [...jobs.keys(), ...broken.keys()])}`)
  );
}

export function findSettingsFile(folder: string): string | undefined {
  return ["runleash.yaml", "runleash.yml"].find((file) => existsSync(join(folder, file)));
}

function readSettings(yaml: YamlFile): Settings {
  const settings = yaml.parse(projectSchema, {});
  const complaints = checkNotify(settings.notify, settings);
  if (complaints.length > 0) throw yaml.errorFor(complaints);
  return settings;
}

export function jobFiles(root: string): { name: string; file: string }[] {
  if (!existsSync(join(root, "jobs"))) return [];
  return readdirSync(join(root, "jobs"))
    .filter((entry) => /^[^.#].*\.ya?ml$/i.test(entry))
    .sort()
    .map((entry) => ({ name: parse(entry).name, file: `jobs/${entry}` }));
}

function checkName(name: string, file: string, files: { name: string; file: string }[]): void {
  const twin = files.find((other) => other.name === name && other.file !== file);
  if (twin) throw new ConfigError([{ file, message: `${twin.file} defines the same job; keep one` }]);
  if (!NAME_PATTERN.test(name)) {
    throw new ConfigError([
      { file, message: "a job is named after its file: use up to 64 letters, digits, - and _" },
    ]);
  }
}
