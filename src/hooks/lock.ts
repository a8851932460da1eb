import { hash } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import * as z from "zod";
import { section } from "../config/fields.ts";
import { YamlFile } from "../config/yaml-file.ts";

export const LOCK_FILE = "runleash.lock";

/** Hashes by path. Paths are relative to the project, so a copy of the project stays vetted. */
export type Pins = Record<string, string>;

const lockSchema = section({ vetted: z.record(z.string(), z.record(z.string(), z.string())) });

export function pinsOf(root: string, settingsFile: string): Pins | undefined {
  return readLock(root)[lockName(root, settingsFile)];
}

export function hashFiles(root: string, files: string[]): Pins {
  const names = files.map((file) => lockName(root, file)).sort();
  return Object.fromEntries(names.map((name) => [name, hashOf(resolve(root, name))]));
}

export function savePins(root: string, settingsFile: string, pins: Pins): void {
  const entries = Object.entries({ ...readLock(root), [lockName(root, settingsFile)]: pins })
    .filter(([file]) => existsSync(resolve(root, file)))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  // A daemon may read it at any moment.
  const draft = join(root, `${LOCK_FILE}.${process.pid}`);
  writeFileSync(draft, `${JSON.stringify({ vetted: Object.fromEntries(entries) }, null, 2)}\n`);
  renameSync(draft, join(root, LOCK_FILE));
}

/** The pinned files that are gone, or differ by a single byte. */
export function changedFiles(root: string, pins: Pins): string[] {
  return Object.keys(pins).filter((name) => {
    const file = resolve(root, name);
    return !existsSync(file) || hashOf(file) !== pins[name];
  });
}

export function lockName(root: string, file: string): string {
  return relative(root, resolve(root, file));
}

function readLock(root: string): Record<string, Pins> {
  if (!existsSync(join(root, LOCK_FILE))) return {};
  return new YamlFile(root, LOCK_FILE).parse(lockSchema, { vetted: {} }).vetted;
}

function hashOf(file: string): string {
  return `sha256:${hash("sha256", readFileSync(file))}`;
}
