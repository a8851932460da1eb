import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { SCRIPT_NAME } from "../config/rights.ts";
import { isWithin } from "../paths.ts";
import { error, type Finding } from "./finding.ts";
import type { Hook } from "./hooks-file.ts";
import { withProjectDir } from "./relay-order.ts";

const SHELL_WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|()<>`])+|>|[;&|(\n]/g;
const SEPARATOR = /^[;&|(\n]$/;

/** The files that a hook's command names, and those that they name in turn, as absolute paths. */
export function filesNamedBy(
  root: string,
  { handler, path }: Hook,
): { files: string[]; findings: Finding[] } {
  if (handler.type !== "command") return { files: [], findings: [] };
  const words = handler.args ? [handler.command, ...handler.args] : shellWords(handler.command);
  const files = new Set<string>();
  const findings: Finding[] = [];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1] ?? ";";
    if (before === ">") continue;
    const name = withProjectDir(word, root).replace(/^[\w-]+=/, "");
    const file = resolve(root, name);
    const isProgram = SEPARATOR.test(before) && name.includes("/") && !word.includes("=");
    if (isFile(file)) {
      if (isWithin(root, file) || isScript(file)) files.add(file);
    } else if (isProgram || (SCRIPT_NAME.test(name) && !/[*?]|:\/\//.test(name) && !/\s/.test(word))) {
      const message = `${word} cannot be pinned: there is no such file. Paths start from the project folder, and $CLAUDE_PROJECT_DIR is the only variable that they may hold.`;
      findings.push(error([...path, "command"], message));
    }
  }
  for (const file of files) for (const named of scriptsNamedIn(root, file)) files.add(named);
  return { files: [...files], findings };
}

function shellWords(command: string): string[] {
  return (command.match(SHELL_WORD) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3"),
  );
}

/** Goes by the text alone, so it finds imports, `source` lines and calls in any language. */
function scriptsNamedIn(root: string, file: string): string[] {
  if (file.includes("/node_modules/") || !isScript(file)) return [];
  const names = readFileSync(file, "utf8").match(/[\w./@-]+/g) ?? [];
  // A leading slash may follow a variable, as in "$(dirname "$0")/lib.sh".
  const places = (name: string) => [
    join(dirname(file), name),
    join(root, name),
    ...(isAbsolute(name) ? [name] : []),
  ];
  return [...new Set(names)]
    .filter((name) => SCRIPT_NAME.test(name) || name.includes("/"))
    .flatMap(places)
    .filter((place) => isFile(place) && isScript(place));
}

/** The system's own programs are left to its package manager, even those that are scripts. */
function isScript(file: string): boolean {
  if (/^\/(usr\/(local\/)?)?s?bin\/|^\/(proc|sys)\//.test(file)) return false;
  return (
    SCRIPT_NAME.test(file) || (statSync(file).size < 2 ** 20 && readFileSync(file, "latin1").startsWith("#!"))
  );
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false; // Most words are not paths at all.
  }
}
