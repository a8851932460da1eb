import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, parse } from "node:path";
import { parseDocument } from "yaml";
import { readText } from "../config/read-file.ts";
import { suggest } from "../config/suggest.ts";
import { UsageError } from "../errors.ts";
import { packageRoot } from "../package.ts";

/** It waits for a file in inbox/, so a new project spends nothing until someone means it to. */
const FIRST_JOB = "inbox-summary";

const TEMPLATE_PATH = /\b(?:(?:prompts|scripts|hooks|exports|locales)\/[\w./-]+|clients\.yaml)/g;

export interface Scaffolding {
  created: string[];
  /** Already there, and left as they were. */
  kept: string[];
  jobs: string[];
}

/** The example jobs, each with the first sentence of its opening comment. */
export function listTemplates(): { name: string; summary: string }[] {
  return readdirSync(join(packageRoot, "jobs")).map((file) => {
    const comment = template(`jobs/${file}`)
      .replace(/^# yaml-language-server.*\n/, "")
      .replace(/\n?^# ?/gm, " ");
    return { name: parse(file).name, summary: /^.*?\.(?=\s|$)/.exec(comment)?.[0].trim() ?? "" };
  });
}

/** Copies example jobs, with the files that they name, into a new or existing project. Overwrites nothing. */
export function initProject(folder: string, wanted: string[]): Scaffolding {
  const names = listTemplates().map(({ name }) => name);
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown) throw new UsageError(`There is no example job "${unknown}". ${suggest(unknown, names)}`);
  const jobs = wanted.length > 0 ? wanted : [FIRST_JOB];
  const jobFiles = jobs.map((name) => `jobs/${name}.yaml`);
  const scaffolding: Scaffolding = { created: [], kept: [], jobs };
  for (const file of withNamedFiles(jobFiles)) {
    const target = join(folder, file);
    scaffolding[existsSync(target) ? "kept" : "created"].push(file);
    mkdirSync(dirname(target), { recursive: true });
    cpSync(join(packageRoot, file), target, { recursive: true, force: false });
  }
  if (jobs.includes(FIRST_JOB)) mkdirSync(join(folder, "inbox"), { recursive: true });
  writeSettings(folder, jobFiles.map(template).join("\n"), scaffolding);
  ignoreInGit(folder, [".env", ".runleash"]);
  return scaffolding;
}

function template(file: string): string {
  return readFileSync(join(packageRoot, file), "utf8");
}

function withNamedFiles(files: string[]): Set<string> {
  const found = new Set(files);
  for (const file of found) {
    if (!/\.(yaml|json)$/.test(file)) continue;
    const text = template(file).replace(/(^|\s)#.*/gm, "");
    for (const [path] of text.matchAll(TEMPLATE_PATH)) {
      if (statSync(join(packageRoot, path), { throwIfNoEntry: false })) found.add(path);
    }
    if (/^settings:/m.test(text)) found.add("runleash.lock");
  }
  return found;
}

/** The mail channel comes only with a job that delivers to it: unused, it would be taken for an alert channel. */
function writeSettings(folder: string, jobsText: string, { created }: Scaffolding): void {
  const path = join(folder, "runleash.yaml");
  const needsMail = /\bchannel: mail\b/.test(jobsText);
  const example = template("runleash.yaml");
  if (!existsSync(path)) {
    writeFileSync(path, needsMail ? example : example.replace(/^ {2}# The ads job[\s\S]*?\n\n/m, ""));
    created.push("runleash.yaml");
    return;
  }
  const settings = parseDocument(readText(folder, "runleash.yaml"));
  if (!needsMail || settings.errors.length > 0 || settings.hasIn(["channels", "mail"])) return;
  if (!settings.get("channels")) settings.set("channels", settings.createNode({}));
  settings.setIn(["channels", "mail"], parseDocument(example).getIn(["channels", "mail"]));
  writeFileSync(path, settings.toString());
  created.push("the channel `mail` in runleash.yaml");
}

function ignoreInGit(folder: string, patterns: string[]): void {
  const text = existsSync(join(folder, ".gitignore")) ? readText(folder, ".gitignore") : "";
  const missing = patterns.filter((pattern) => !text.split("\n").includes(pattern));
  if (missing.length > 0)
    appendFileSync(join(folder, ".gitignore"), `${/[^\n]$/.test(text) ? "\n" : ""}${missing.join("\n")}\n`);
}
