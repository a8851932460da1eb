import { basename, dirname, extname, resolve } from "node:path";
import picomatch from "picomatch";
import { SECRET_NAMES } from "../../config/secret-places.ts";

/** All that decides which files a job watches. */
export interface SelectionRules {
  paths: string[];
  ignore: string[];
  /** Absolute paths that no pattern can reach, nor anything below them. */
  forbidden: string[];
}

/** The files that a job watches. Every path here is absolute. */
export interface Selection {
  /** The folders that hold all the files. */
  roots: string[];
  /** The folders that the patterns name, whose absence is worth an alert. */
  named: string[];
  includes(file: string): boolean;
  /** Whether a file somewhere below this folder could be included. */
  mayHold(folder: string): boolean;
}

const WILDCARD = /[*?[{]/;
const isSecretName = matcher(SECRET_NAMES, { dot: true });
const GENERATED = /(?:^|\/)(node_modules|__pycache__|lost\+found|\.git|\.hg|\.svn)(?=\/|$)/g;

/** What editors, browsers and copying tools make on their way to the real file. */
const TEMPORARY =
  /(~|\.(sw[nopx]|te?mp|part|partial|filepart|crdownload|download)|\.tmp\.[\d.]+|___jb_(tmp|old)___|(^|\/)(#[^/]*#|(\.#|~\$)[^/]*|Thumbs\.db))$/i;

export function selectFiles(projectRoot: string, rules: SelectionRules): Selection {
  const patterns = rules.paths.map((written) => splitPattern(projectRoot, written));
  const isIgnored = ignoreTest(projectRoot, rules.ignore);
  const forbidden = new Set(rules.forbidden);
  const isInForbidden = (path: string): boolean =>
    forbidden.has(path) || (path !== "/" && isInForbidden(dirname(path)));
  const isForbidden = (path: string) => isSecretName(basename(path)) || isInForbidden(path);

  const tests = patterns.map(({ root, globs }) => {
    // What a pattern spells out is wanted, even if it looks generated or temporary.
    const spelled = globs.join("/");
    const wantsTemporary = globs.some((glob) => TEMPORARY.test(glob));
    const isGenerated = (way: string) =>
      way.match(GENERATED)?.some((name) => !spelled.includes(name.slice(1)));
    const admits = (matches: (way: string) => boolean) =>
      below(root, (way, path) => matches(way) && !isGenerated(way) && !isIgnored(path, way));
    const isFile = matcher(globs);
    return {
      file: admits((way) => isFile(way) && (wantsTemporary || !TEMPORARY.test(way))),
      folder: admits(matcher(globs.flatMap(foldersOnTheWay))),
    };
  });
  const roots = [...new Set(patterns.map(({ root }) => root))];
  return {
    roots,
    named: [...new Set(patterns.map(({ named }) => named))],
    includes: (file) => tests.some((test) => test.file(file)) && !isForbidden(file),
    mayHold: (folder) =>
      (roots.includes(folder) || tests.some((test) => test.folder(folder))) && !isForbidden(folder),
  };
}

/** Splits a pattern into the folder that it starts from and globs below that. */
function splitPattern(projectRoot: string, written: string) {
  const names = written.split("/");
  const firstWild = names.findIndex((name) => WILDCARD.test(name));
  if (firstWild >= 0) {
    const root = resolve(projectRoot, names.slice(0, firstWild).concat(".").join("/"));
    const glob = names.slice(firstWild).filter((name) => name && name !== ".");
    return { root, named: root, globs: [glob.join("/") + (written.endsWith("/") ? "/**/*" : "")] };
  }
  const path = resolve(projectRoot, written);
  const name = names.at(-1) ?? "";
  if (/^\.{0,2}$/.test(name)) return { root: path, named: path, globs: ["**"] };
  // A bare name may turn out to be a file or a folder, so it is watched from its parent.
  const root = resolve(path, "..");
  return { root, named: extname(name) ? root : path, globs: [name, `${name}/**`] };
}

/** For `a/b/*.md`: `a` and `a/b`. */
function foldersOnTheWay(glob: string): string[] {
  const names = glob.split("/");
  const depth = names.at(-1) === "**" ? names.length : names.length - 1;
  return Array.from({ length: depth }, (_, index) => names.slice(0, index + 1).join("/"));
}

/** An entry counts from the project or from the watched folder, and a lone name counts at any depth. */
function ignoreTest(projectRoot: string, ignore: string[]): (path: string, way: string) => boolean {
  const covering = (globs: string[]) =>
    matcher([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
  const entries = ignore.map((written) => written.replace(/(?<=.)\/$/, ""));
  const fromRoot = covering(entries.map((entry) => (entry.includes("/") ? entry : `**/${entry}`)));
  const fromProject = entries
    .map((entry) => splitPattern(projectRoot, entry))
    .map(({ root, globs }) => below(root, covering(globs)));
  return (path, way) => fromRoot(way) || fromProject.some((test) => test(path));
}

/** Applies `test` to the way from `root` to a path, if the path lies below it. */
function below(root: string, test: (way: string, path: string) => boolean): (path: string) => boolean {
  const prefix = asPrefix(root);
  return (path) => path.startsWith(prefix) && test(path.slice(prefix.length), path);
}

export function asPrefix(folder: string): string {
  return folder.endsWith("/") ? folder : `${folder}/`;
}

/** Ignores letter case and how accents are encoded. Parentheses are part of a name. */
function matcher(globs: string[], { dot = false } = {}): (way: string) => boolean {
  const expressions = globs.map((glob) =>
    picomatch.makeRe(glob.normalize().replace(/[()+]/g, "\\$&"), { dot, flags: "is", noextglob: true }),
  );
  return (way) => expressions.some((expression) => expression.test(way.normalize()));
}
