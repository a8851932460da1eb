import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Project } from "../config/project.ts";
import { Refusal } from "../errors.ts";
import { entryPoint } from "../package.ts";
import { type Account, succeedsAs } from "./account.ts";
import { type Places, projectOf } from "./places.ts";
import type { Unit } from "./unit.ts";

/** Writes the unit and makes its folders, as the account that will use them. Returns the files written. */
export async function install(
  project: Project,
  places: Places,
  account: Account,
  unit: Unit,
): Promise<string[]> {
  const other = projectOf(places);
  if (existsSync(places.unit) && other !== project.root) {
    throw new Refusal(`${places.unit} serves ${other ?? "something else"}. Choose another name with --name.`);
  }
  for (const file of [process.execPath, entryPoint, project.root]) {
    if (await succeedsAs(account, ["test", "-r", file])) continue;
    throw new Refusal(`${account.name} cannot read ${file}. Put it where that account can.`);
  }
  for (const folder of [project.stateFolder, ...unit.writable]) {
    if (await succeedsAs(account, ["sh", "-c", 'mkdir -p -m 700 "$0" && test -w "$0"', folder])) continue;
    throw new Refusal(`${account.name} cannot write to ${folder}. Make it, and give it to that account.`);
  }
  mkdirSync(places.credentials, { recursive: true });
  write(places.unit, unit.text);
  if (!unit.sandbox) {
    rmSync(places.sandboxDropIn, { force: true });
    return [places.unit];
  }
  write(places.sandboxDropIn, unit.sandbox);
  return [places.unit, places.sandboxDropIn];
}

/** Readable whatever the umask, since `check` reads it back under another account. */
function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  chmodSync(file, 0o644);
}
