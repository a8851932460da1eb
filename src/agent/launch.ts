import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readVettedSettings } from "../hooks/vetted.ts";
import { isWithin } from "../paths.ts";
import { scratchRoots } from "../scratch.ts";
import { findClaude } from "./binary.ts";
import { commandLine } from "./command-line.ts";
import { cliEnvironment, temporaryFolder } from "./environment.ts";
import { protectedPaths } from "./protected-paths.ts";
import { Refused } from "./refusal.ts";
import type { AgentSetup } from "./request.ts";
import { loadResultSchema, type ResultSchema } from "./result-schema.ts";
import { denyRules } from "./rules.ts";
import { sandboxSettings } from "./sandbox.ts";
import { systemPrompt } from "./system-prompt.ts";

export interface CliSettings {
  hooks?: Record<string, { hooks: unknown[] }[]>;
  disableAllHooks: boolean;
  permissions: { deny: string[]; blockReadsOutsideWorkingDirectories: boolean };
  sandbox: object | undefined;
}

/** All that the CLI is started with, and that the preflight then holds it to. */
export interface Launch {
  claude: string;
  args: string[];
  env: Record<string, string>;
  settings: CliSettings;
  schema: ResultSchema | undefined;
}

/** Works out the guard, and writes its files into the run's private folder. */
export async function prepareLaunch(setup: AgentSetup): Promise<Launch> {
  const { project, job, folders } = setup;
  if ([folders.private, ...scratchRoots()].some((folder) => isWithin(folders.workdir, folder))) {
    throw new Refused(
      "guard",
      `The workdir, ${folders.workdir}, holds the temporary folder and so every other run's inputs. Choose a narrower one.`,
    );
  }
  const claude = await findClaude(project);
  const schema = await loadResultSchema(project.root, job);
  const env = cliEnvironment(setup);
  const vetted = readVettedSettings(project, job);
  const settings: CliSettings = {
    ...vetted.settings,
    disableAllHooks: !job.settings,
    permissions: {
      deny: denyRules(job, folders.workdir, protectedPaths(setup, env, [claude, ...vetted.files])),
      blockReadsOutsideWorkingDirectories: true,
    },
    sandbox: sandboxSettings(setup, env),
  };
  mkdirSync(temporaryFolder(folders), { recursive: true });
  const write = (name: string, content: string) => {
    writeFileSync(join(folders.private, name), content, { mode: 0o600 });
    return join(folders.private, name);
  };
  const files = {
    settings: write("settings.json", JSON.stringify(settings)),
    systemPrompt: write("system-prompt.md", systemPrompt(project.root, job)),
    inputs: folders.inputs,
  };
  return { claude, args: commandLine(job, files, schema?.json), env, settings, schema };
}
