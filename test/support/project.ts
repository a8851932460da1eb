import { EventEmitter } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { loadProject } from "../../src/config/project.ts";
import { openStore } from "../../src/store/open.ts";
import { createDatabase } from "./postgres.ts";

/** A folder of this test's own, kept for inspection if the test fails. */
export function scratchFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "runleash-test-")));
  onTestFinished(({ task }) => {
    if (task.result?.state !== "fail") rmSync(folder, { recursive: true, force: true });
  });
  writeFiles(folder, files);
  return folder;
}

/** Objects are written as YAML or JSON, and text that starts with #! is made executable. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    const text = isRaw ? content : name.endsWith(".json") ? JSON.stringify(content) : stringify(content);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: String(text).startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** A project folder. Each job gets the prompt `prompts/task.md` unless it names another. */
export function projectFolder({ settings = {}, jobs = {}, files = {} } = {}) {
  const jobFiles = Object.entries(jobs).map(([name, job]) => [
    `jobs/${name}.yaml`,
    { prompt: "prompts/task.md", ...job },
  ]);
  return scratchFolder({
    "runleash.yaml": { listen: "127.0.0.1:0", dashboard: false, ...settings },
    "prompts/task.md": "Do the task.\n",
    ...Object.fromEntries(jobFiles),
    ...files,
  });
}

/** A loaded project whose jobs are all valid. It sees only `env`, never the machine's environment. */
export function testProject({ env = {}, ...contents } = {}) {
  const project = loadProject(projectFolder(contents), env);
  for (const error of project.broken.values()) throw error;
  return project;
}

const databases = new Map();

/** The project's store: SQLite, or a PostgreSQL database of its own where the tests are run again on that. */
export async function testStore(project) {
  const server = inject("postgres");
  if (server && !databases.has(project.root)) databases.set(project.root, await createDatabase(server));
  const database = databases.get(project.root);
  const db = await openStore(database ? { ...project, settings: { database } } : project);
  onTestFinished(() => db.destroy());
  return db;
}

/** A project with a real store, and a log that collects its lines in `logged`. */
export async function testRuntime(contents = {}) {
  const project = testProject(contents);
  const db = await testStore(project);
  const logged = [];
  const write = (line) => logged.push(line);
  return { project, db, logged, log: { info: write, warn: write, error: write }, nudges: new EventEmitter() };
}
