import { existsSync, readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { UsageError } from "../errors.ts";
import { checkChain } from "./chain-checks.ts";
import { NAME_PATTERN } from "./fields.ts";
import type { Job } from "./job.ts";
import { loadJob } from "./load-job.ts";
import { missingSecrets } from "./missing-secrets.ts";
import { ConfigError } from "./problems.ts";
import { loadProjectBase, type ProjectBase } from "./project-base.ts";
import { suggest } from "./suggest.ts";
import { YamlFile } from "./yaml-file.ts";

export interface Project extends ProjectBase {
  jobs: ReadonlyMap<string, Job>;
  /** Jobs whose files have errors, by name. They never stop the others. */
  broken: ReadonlyMap<string, ConfigError>;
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
