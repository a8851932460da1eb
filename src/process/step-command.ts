import { statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fill, fillPath, type Values } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import type { Step } from "../config/step-schema.ts";
import { UsageError } from "../errors.ts";
import { entryPoint, packageRoot } from "../package.ts";
import { baseEnvironment, searchPath } from "./environment.ts";

export interface StepCommand {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** A step with its placeholders filled and its secrets read. Throws a UsageError that says what is missing. */
export function stepCommand(
  step: Step,
  project: Project,
  values: Values,
  extra: Record<string, string> = {},
): StepCommand {
  const [written = "", ...args] = step.run;
  const program = fillPath(written, values);
  const cwd = resolve(project.root, fillPath(step.cwd, values));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`its cwd, ${cwd}, is not a folder`);
  }
  const own = Object.entries(step.env).map(([name, value]) => [
    name,
    typeof value === "string" ? fill(value, values) : project.secrets.read(value, values),
  ]);
  const env: Record<string, string> = { ...baseEnvironment(), ...extra, ...Object.fromEntries(own) };
  return {
    // Relative to the project whatever `cwd` is, so that a workdir cannot stand in a script of its own.
    program: program.includes("/") ? resolve(project.root, program) : program,
    args: args.map((arg) => fill(arg, values)),
    cwd,
    env: {
      ...env,
      PATH: [join(packageRoot, "libexec"), searchPath(env.PATH)].join(delimiter),
      RUNLEASH_NODE: process.execPath,
      RUNLEASH_ENTRY: entryPoint,
    },
  };
}
