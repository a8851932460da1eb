import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { closest } from "fastest-levenshtein";
import { ConfigError } from "../config/problems.ts";
import { jobFiles, type Project } from "../config/project.ts";
import { readText } from "../config/read-file.ts";

const LIST = "client-channels";

/** The channels that results go to, have gone to, or may go to once the broken job files are mended. */
export function clientChannels(project: Project): string[] {
  const names = Object.keys(project.settings.channels);
  const suspected = jobFiles(project.root)
    .filter(({ name }) => project.broken.has(name))
    .flatMap(({ file }) => mentionedIn(project.root, file, names));
  return [...deliveredTo(project), ...remembered(project), ...suspected];
}

/**
 * A client's channel stays a client's when its job file is emptied or deleted.
 * The list is a file, since alerts need it most when the store is failing.
 */
export function rememberClientChannels(project: Project, names = deliveredTo(project)): void {
  const known = remembered(project);
  const added = [...new Set(names)].filter((name) => !known.includes(name));
  if (added.length > 0) appendFileSync(join(project.stateFolder, LIST), `${added.join("\n")}\n`);
}

function remembered({ stateFolder }: Project): string[] {
  return existsSync(join(stateFolder, LIST)) ? readText(stateFolder, LIST).split(/\s+/) : [];
}

export function deliveredTo({ jobs }: Project): string[] {
  return [...jobs.values()].flatMap(({ deliver }) =>
    deliver.flatMap((step) => ("channel" in step ? step.channel : [])),
  );
}

/** The file may not even be YAML, so this goes by its words, and errs towards taking a channel for a client's. */
function mentionedIn(root: string, file: string, names: string[]): string[] {
  let source: string;
  try {
    source = readText(root, file).toLowerCase();
  } catch (error) {
    if (error instanceof ConfigError) return names;
    throw error;
  }
  const text = source.replace(/(^|[ \t])#.*/gm, "").replace(/^(notify:|[ \t]+(failure|success):).*/gm, "");
  const words = new Set(text.split(/[\s,:[\]{}"']+/));
  const lowered = names.map((name) => name.toLowerCase());
  for (const [, misspelt = ""] of text.matchAll(/\bchannel["']?:[ "']*([\w-]+)/g))
    words.add(closest(misspelt, lowered));
  return names.filter((name) => words.has(name.toLowerCase()));
}
