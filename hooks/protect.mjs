// Before each edit: blocks it if the file is protected. Change the list, then run `runleash vet` again.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { json } from "node:stream/consumers";

/** Tried against the path from the workdir. */
const PROTECTED = [
  /^\.\.\//,
  /(^|\/)\.env(\.|$)/i,
  /(^|\/)(package\.json|Dockerfile|CODEOWNERS)$/i,
  /(^|\/)(\.github|migrations)\//i,
  /\.(pem|key)$/i,
];

const { cwd, tool_input } = await json(process.stdin);
const workdir = realpathSync(process.env.RUNLEASH_WORKDIR);
const named = resolve(cwd, tool_input.file_path);
const blocked = [named, withLinksFollowed(named)]
  .map((path) => relative(workdir, path))
  .find((path) => PROTECTED.some((pattern) => pattern.test(path)));

if (blocked) {
  console.error(`${blocked} is protected.`);
  process.exit(2);
}

/** Also for a file that is yet to be written. */
function withLinksFollowed(path) {
  return existsSync(path) ? realpathSync(path) : join(withLinksFollowed(dirname(path)), basename(path));
}
