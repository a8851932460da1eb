import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Project } from "../config/project.ts";
import { entryPoint, packageRoot } from "../package.ts";
import { isWithin } from "../paths.ts";
import { searchPath } from "../process/environment.ts";
import type { Account } from "./account.ts";
import { needsOf } from "./needs.ts";
import { entriesOf, isInTmp, type Places } from "./places.ts";
import { literal, withDirectives, word } from "./unit-syntax.ts";

export interface Unit {
  text: string;
  /** The drop-in, if a job uses Bash. */
  sandbox: string | undefined;
  /** The folders that the service may write to. They must exist before it starts. */
  writable: string[];
}

/** The shipped unit, filled in for a project. */
export function unitFor(project: Project, places: Places, account: Pick<Account, "name" | "home">): Unit {
  const needs = [...project.jobs.values()].map((job) => needsOf(project, job));
  const writable = outermost([
    project.root,
    project.stateFolder,
    ...needs.flatMap(({ writes }) => writes).filter((folder) => !isInTmp(folder)),
    ...homeFolders(project, account.home),
  ]);
  // Only in arguments does systemd expand variables.
  const runleash = `${word(process.execPath)} ${word(entryPoint).replaceAll("$", "$$$$")}`;
  const forUser = { User: [], Wants: [], After: [], WantedBy: ["default.target"] };
  const text = withDirectives(shipped("runleash.service"), {
    Description: [literal(`runleash in ${project.root}`)],
    User: [account.name],
    WorkingDirectory: [literal(project.root)],
    Environment: [word(`PATH=${servicePath(account.home)}`)],
    LoadCredential: entriesOf(places.credentials)
      .filter((name) => /^\w[\w.-]*$/.test(name))
      .map((name) => literal(`${name}:${join(places.credentials, name)}`)),
    ExecStart: [`${runleash} start`],
    ExecStopPost: [`-${runleash} service --report-exit`],
    // With the dash, a folder that has gone fails its own job and not the whole service.
    ReadWritePaths: writable.map((folder) => word(`-${folder}`)),
    ...(places.scope === "user" && forUser),
  });
  return {
    text,
    writable,
    sandbox: needs.some(({ sandbox }) => sandbox) ? shipped("sandbox.conf") : undefined,
  };
}

/** As one file, which means the same to systemd as the unit with its drop-in. */
export function wholeText({ text, sandbox }: Unit): string {
  return sandbox ? `${text}\n${sandbox}` : text;
}

export function usesLogin({ settings }: Project, home: string): boolean {
  return settings.auth ? settings.auth === "login" : existsSync(join(home, ".claude/.credentials.json"));
}

/** To renew a login, Claude Code makes files in the home folder itself. Otherwise, caches are enough. */
function homeFolders(project: Project, home: string): string[] {
  if (!existsSync(home) || home === "/") return [];
  return usesLogin(project, home) ? [home] : [".claude", ".cache", ".npm"].map((name) => join(home, name));
}

/** The shell's PATH, so that the service finds what `runleash run` finds, even under the home folder. */
function servicePath(home: string): string {
  return searchPath([process.env.PATH, join(home, ".local/bin")].join(delimiter))
    .split(delimiter)
    .filter((folder) => existsSync(folder))
    .join(delimiter);
}

function outermost(folders: string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.filter((folder) => !distinct.some((other) => other !== folder && isWithin(other, folder)));
}

function shipped(name: string): string {
  return readFileSync(join(packageRoot, "systemd", name), "utf8");
}
