import { mkdir, realpath, stat, writeFile } from "node:fs/promises";
import { extname, join, resolve } from "node:path";
import { findItem, type Job } from "../config/job.ts";
import { fillPath, itemValues, type Values } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import { Refusal } from "../errors.ts";
import type { Db } from "../store/db.ts";
import { readFile, readFiles } from "../store/files.ts";
import { previousSuccess, type Run } from "../store/runs.ts";
import type { RunContext } from "./context.ts";
import { writeFolder } from "./folder-files.ts";

/** Lays out a run's scratch folder from the store, as far as the run has got. */
export async function layOutWorkspace(
  db: Db,
  project: Project,
  job: Job,
  run: Run,
  scratch: string,
): Promise<Pick<RunContext, "folders" | "values">> {
  const named = { job: job.name, run: run.id, date: run.date, ...itemValues(findItem(job, run.item)) };
  const folders = await makeFolders(project, job, named, scratch);
  const { workdir, inputs, out } = folders;
  const given = await readFiles(db, run.event, "input");
  const lastGood = await previousSuccess(db, run);
  const previous = lastGood ? await readFile(db, lastGood, "result") : undefined;
  const resultName = job.expect.schema ? "result.json" : "result.md";
  const paths = {
    input: join(inputs, given.find(({ name }) => /^input(\.[^/]*)?$/.test(name))?.name ?? "input.txt"),
    prepared: join(inputs, "prepared.txt"),
    previous: join(inputs, `previous${extname(previous?.name ?? resultName)}`),
    result: join(scratch, resultName),
  };
  // Each placeholder names a file that exists, if only an empty one.
  await Promise.all([
    writeFile(paths.input, ""),
    writeFile(paths.prepared, ""),
    writeFile(paths.previous, previous?.content ?? ""),
  ]);
  await writeFolder(inputs, given);
  if (run.stage !== "agent") {
    await writeFolder(inputs, await readFiles(db, run.id, "prepared"));
    await writeFolder(out, await readFiles(db, run.id, "out"));
    await writeFolder(workdir, job.workdir ? [] : await readFiles(db, run.id, "work"));
    await writeFile(paths.result, (await readFile(db, run.id, "result"))?.content ?? "");
  }
  return { folders, values: { ...named, ...paths, workdir, out } };
}

export async function makeFolders(
  project: Project,
  job: Job,
  values: Values,
  scratch: string,
): Promise<RunContext["folders"]> {
  const within = (name: string) => join(scratch, name);
  const folders = {
    workdir: within("work"),
    inputs: within("inputs"),
    out: within("out"),
    private: within("private"),
  };
  await Promise.all(Object.values(folders).map((folder) => mkdir(folder)));
  return job.workdir
    ? { ...folders, workdir: await findWorkdir(project.root, job.workdir, values) }
    : folders;
}

async function findWorkdir(root: string, template: string, values: Values): Promise<string> {
  const folder = resolve(root, fillPath(template, values));
  if ((await stat(folder).catch(() => undefined))?.isDirectory()) return realpath(folder);
  throw new Refusal(`The workdir ${folder} is not a folder. Create it, or correct \`workdir\`.`);
}
