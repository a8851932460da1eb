import { parse } from "node:path";
import type { Project } from "../config/project.ts";
import type { Db } from "./db.ts";
import { fact } from "./facts.ts";
import { nodeOf } from "./node-name.ts";

const loadedBy = (project: Project) => fact<Record<string, string>>(`loaded-files@${nodeOf(project)}`);

function versionsOf({ stamps, jobs }: Project): Record<string, string> {
  return {
    ...stamps,
    ...Object.fromEntries([...jobs.values()].map(({ file, fingerprint }) => [file, fingerprint])),
  };
}

export function recordLoadedFiles(db: Db, project: Project): Promise<void> {
  return loadedBy(project).write(db, versionsOf(project));
}

/** Added, changed or removed since this machine's daemon read them. A broken job's file is told of as that. */
export async function unreadFiles(db: Db, project: Project): Promise<string[]> {
  const [loaded = {}, current] = [await loadedBy(project).read(db), versionsOf(project)];
  const isBroken = (file: string) => file.startsWith("jobs/") && project.broken.has(parse(file).name);
  return Object.keys({ ...current, ...loaded }).filter(
    (file) => loaded[file] !== current[file] && !isBroken(file),
  );
}
