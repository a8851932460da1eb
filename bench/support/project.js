import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { execa } from "execa";
import { stringify } from "yaml";
import { onCleanUp } from "./cleanup.js";
import { REPOSITORY } from "./source.js";

export const BINARY = join(REPOSITORY, "dist/main.js");

/**
 * A scratch project, with a HOME and a TMPDIR of its own and nothing of this machine's environment but PATH.
 * Each job gets the prompt `task.md`. Files that are not text are written as YAML.
 */
export function makeProject({ name = "project", settings = {}, jobs = {}, files = {}, env: more = {} } = {}) {
  const scratch = mkdtempSync(join(tmpdir(), "runleash-bench-"));
  onCleanUp(() => rmSync(scratch, { recursive: true }));
  const [folder, HOME, TMPDIR] = [name, "home", "tmp"].map((part) => join(scratch, part));
  for (const path of [folder, HOME, TMPDIR]) mkdirSync(path);
  const env = { PATH: process.env.PATH, HOME, TMPDIR, ...more };
  const exec = execa({ cwd: folder, env, extendEnv: false, stdin: "ignore" });

  const project = {
    folder,
    env,
    exec,
    path: (file) => join(folder, file),
    runleash: (...args) => exec(process.execPath, [BINARY, ...args]),
    write(file, content) {
      mkdirSync(dirname(project.path(file)), { recursive: true });
      writeFileSync(project.path(file), typeof content === "string" ? content : stringify(content));
    },
    /** Gives `work` the SQLite store, which some command must have made. */
    inStore(work) {
      const db = new Database(project.path(".runleash/runleash.db"));
      try {
        return work(db);
      } finally {
        db.close();
      }
    },
    countRuns: (condition = "true") =>
      project.inStore((db) => db.prepare(`select count(*) from runs where ${condition}`).pluck().get()),
  };
  project.write("runleash.yaml", { listen: "127.0.0.1:0", dashboard: "127.0.0.1:0", ...settings });
  project.write("task.md", "Do the task.");
  for (const [job, keys] of Object.entries(jobs))
    project.write(`jobs/${job}.yaml`, { prompt: "task.md", ...keys });
  for (const [file, content] of Object.entries(files)) project.write(file, content);
  return project;
}

/** Cron, watch, webhook and `after` jobs in equal numbers, none of which comes due today. */
export function mixedJobs(count, webhook) {
  const month = ((new Date().getMonth() + 2) % 12) + 1;
  const triggers = [
    (n) => ({ cron: { schedule: `${n % 60} ${n % 24} 1 ${month} *`, timezone: "Europe/Paris" } }),
    (n) => ({ watch: `inbox/${n}/*.md` }),
    () => ({ webhook }),
    (n) => ({ after: `job-${n - 3}` }),
  ];
  const numbers = Array.from({ length: count }, (_, n) => n);
  const job = (n) => ({
    on: triggers[n % 4](n),
    limits: { turns: 8, usd: 0.5 },
    deliver: { file: "reports/{{job}}/{{date}}.md" },
  });
  return {
    jobs: Object.fromEntries(numbers.map((n) => [`job-${n}`, job(n)])),
    files: Object.fromEntries(
      numbers.filter((n) => n % 4 === 1).map((n) => [`inbox/${n}/note.md`, "A note."]),
    ),
  };
}
