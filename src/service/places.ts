import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin } from "../paths.ts";
import { valuesOf } from "./unit-syntax.ts";

export type Scope = "system" | "user";

/** Where one service's files go. */
export interface Places {
  scope: Scope;
  name: string;
  unit: string;
  sandboxDropIn: string;
  /** Each file in it is passed to the service with LoadCredential. */
  credentials: string;
}

export function placesOf(scope: Scope, name: string): Places {
  const unit = join(unitFolder(scope), `${name}.service`);
  const credentials = join(configFolder(scope), name, "credentials");
  return { scope, name, unit, sandboxDropIn: join(`${unit}.d`, "10-sandbox.conf"), credentials };
}

/** The services that are installed for the project in `root`. */
export function installedFor(root: string): Places[] {
  return (["system", "user"] as const).flatMap((scope) =>
    entriesOf(unitFolder(scope))
      .flatMap((file) => /^(runleash.*)\.service$/.exec(file)?.[1] ?? [])
      .map((name) => placesOf(scope, name))
      .filter((places) => projectOf(places) === root),
  );
}

export function projectOf(places: Places): string | undefined {
  return valuesOf(readInstalled(places), "WorkingDirectory").at(-1);
}

/** The unit followed by its drop-ins, as `systemctl cat` shows them; empty if there is none to read. */
export function readInstalled({ unit }: Places): string {
  const dropIns = entriesOf(`${unit}.d`).filter((file) => file.endsWith(".conf"));
  return [unit, ...dropIns.map((file) => join(`${unit}.d`, file))]
    .map((file) => unlessUnreadable(() => readFileSync(file, "utf8"), ""))
    .join("\n");
}

export function entriesOf(folder: string): string[] {
  return unlessUnreadable(() => readdirSync(folder).sort(), []);
}

/** PrivateTmp gives the service empty ones of its own. */
export function isInTmp(path: string): boolean {
  return isWithin("/tmp", path) || isWithin("/var/tmp", path);
}

export function isLingering(account: string): boolean {
  return existsSync(join("/var/lib/systemd/linger", account));
}

function configFolder(scope: Scope): string {
  return scope === "system" ? "/etc" : process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

function unitFolder(scope: Scope): string {
  return join(configFolder(scope), "systemd", scope);
}

function unlessUnreadable<Content>(read: () => Content, otherwise: Content): Content {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
