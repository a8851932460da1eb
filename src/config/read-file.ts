import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "../errors.ts";
import { decodeText } from "../text.ts";
import { ConfigError } from "./problems.ts";

const LARGEST_FILE_MB = 2;

/** Reads a file that the user wrote, or throws a ConfigError that names it. */
export function readUserFile<Content>(
  root: string,
  file: string,
  parse: (bytes: Buffer) => Content,
): Content {
  try {
    const path = resolve(root, file);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Error(stats ? "is not a file" : "no such file");
    if (stats.size > LARGEST_FILE_MB * 2 ** 20) throw new Error(`is larger than ${LARGEST_FILE_MB} MB`);
    return parse(readFileSync(path));
  } catch (error) {
    throw error instanceof ConfigError ? error : new ConfigError([{ file, message: messageOf(error) }]);
  }
}

/** Changes whenever the file is saved, made or removed. */
export function stampOfFile(root: string, file: string): string {
  return String(statSync(resolve(root, file), { throwIfNoEntry: false })?.ctimeMs);
}

export function readText(root: string, file: string): string {
  return readUserFile(root, file, decodeText).replace(/\r\n?/g, "\n");
}
