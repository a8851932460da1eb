import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { runAgent } from "../../src/agent/run-agent.ts";
import { fill, itemValues } from "../../src/config/placeholders.ts";
import { judge } from "../../src/verdict/judge.ts";
import { testModel } from "./model.ts";
import { scratchFolder, testProject, writeFiles } from "./project.ts";

/** What runAgent needs for the job `task` of a project. `inputs` are files, by name. */
export function agentRequest(project, { inputs = {}, ...overrides } = {}) {
  const job = project.jobs.get("task");
  const values = { job: job.name, ...itemValues(job.items?.[0]) };
  const run = scratchFolder();
  const folders = {
    workdir: job.workdir ? resolve(project.root, fill(job.workdir, values)) : join(run, "work"),
    inputs: join(run, "inputs"),
    private: join(run, "private"),
  };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  writeFiles(folders.inputs, inputs);
  return {
    project,
    job,
    values,
    folders,
    prompt: "Do the task.",
    inputs: Object.keys(inputs).map((name) => ({ label: "the input", path: join(folders.inputs, name) })),
    tag: randomUUID(),
    signal: new AbortController().signal,
    beforePrompt: async () => {},
    onProgress() {},
    review: async () => undefined,
    ...overrides,
  };
}

/** Runs one job on the real CLI, against a model that gives the replies in `turns`, and judges it. */
export async function runJob({ job = {}, turns = ["Done."], jobs, files, settings, env, ...rest } = {}) {
  const model = await testModel(...turns);
  const project = testProject({
    jobs: { task: job, ...jobs },
    files,
    settings,
    env: Object.fromEntries(
      Object.entries({ ...model.env, ...env }).filter(([, value]) => value !== undefined),
    ),
  });
  const request = agentRequest(project, rest);
  const evidence = await runAgent(request);
  return { ...judge(request.job, evidence), evidence, model, project, request };
}
