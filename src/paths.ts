import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** Whether `path` is `folder` or lies below it. Both are absolute; links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Also for a path whose end does not exist yet. */
export function withLinksResolved(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(withLinksResolved(dirname(path)), basename(path));
}
