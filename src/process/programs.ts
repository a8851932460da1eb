import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { searchPath } from "./environment.ts";

/** Looks where a step or the agent would, if it inherited this PATH. */
export function findOnPath(program: string, inherited: string | undefined): string | undefined {
  return searchPath(inherited)
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(isExecutable);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
