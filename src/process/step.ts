import { existsSync } from "node:fs";
import { finished } from "node:stream/promises";
import { stripVTControlCharacters } from "node:util";
import type { Values } from "../config/placeholders.ts";
import type { Project } from "../config/project.ts";
import type { Step } from "../config/step-schema.ts";
import { messageOf } from "../errors.ts";
import { redact } from "../redaction.ts";
import { formatDuration } from "../time.ts";
import { type StepCommand, stepCommand } from "./step-command.ts";
import { type Exit, startTree } from "./tree.ts";

export interface StepContext {
  project: Project;
  values: Values;
  tag: string;
  signal: AbortSignal;
  env?: Record<string, string>;
  /** Written to the step's stdin. */
  input?: string;
}

export interface StepResult {
  /** Undefined whenever there is a `problem`. */
  exitCode: number | undefined;
  stdout: Buffer;
  /** Only its end, if it was long. */
  stderr: string;
  /** Why the step gave no answer of its own, in words that follow its name. */
  problem?: string;
}

const LARGEST_STDOUT_MB = 32;
const STDERR_KEPT = 64 * 1024;
const LONGEST_QUOTE = 2000;
const INTERRUPTED = "was interrupted";

/** Runs a step to its end, and leaves none of its processes behind. Never throws. */
export async function runStep(step: Step, context: StepContext): Promise<StepResult> {
  const nothing = { exitCode: undefined, stdout: Buffer.alloc(0), stderr: "" };
  if (context.signal.aborted) return { ...nothing, problem: INTERRUPTED };
  try {
    return await run(stepCommand(step, context.project, context.values, context.env), step.timeout, context);
  } catch (error) {
    return { ...nothing, problem: `could not start: ${messageOf(error)}` };
  }
}

/** It may have done some of its work, or all. */
export function wasCutShort({ problem }: StepResult): boolean {
  return problem !== undefined && !problem.startsWith("could not start");
}

/** Names the step as its job file does, and quotes the last that it said. */
export function describeStepFailure(step: Step, { problem, exitCode, stdout, stderr }: StepResult): string {
  const said = stderr.trim() || stdout.subarray(-STDERR_KEPT).toString().trim();
  const quote = redact(stripVTControlCharacters(said)).slice(-LONGEST_QUOTE);
  const what = `\`${step.run.join(" ")}\` ${problem ?? `exited with code ${exitCode}`}`;
  return redact(what) + (quote && `\n${quote}`);
}

async function run(command: StepCommand, timeout: number, context: StepContext): Promise<StepResult> {
  const { program, args, cwd, env } = command;
  const tree = startTree(program, args, { tag: context.tag, cwd, env });
  const chunks: Buffer[] = [];
  let size = 0;
  let stderr = "";
  let problem: string | undefined;
  let cutShort = (_why: string) => {};
  const wasCutShort = new Promise<Exit>((resolve) => {
    cutShort = (why) => {
      problem ??= why;
      resolve({});
    };
  });

  tree.stdout.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= LARGEST_STDOUT_MB * 2 ** 20) chunks.push(chunk);
    else cutShort(`wrote more than ${LARGEST_STDOUT_MB} MB to stdout. Have it write a file instead.`);
  });
  tree.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  tree.stdin.end(context.input);
  const interrupt = () => cutShort(INTERRUPTED);
  const tooLate = `did not end within ${formatDuration(timeout)}. Raise its \`timeout\` if it needs longer.`;
  const timer = setTimeout(cutShort, timeout, tooLate);
  context.signal.addEventListener("abort", interrupt);

  const exit = await Promise.race([tree.exited, wasCutShort]);
  clearTimeout(timer);
  context.signal.removeEventListener("abort", interrupt);
  await Promise.all([tree.stop(), finished(tree.stdout), finished(tree.stderr)]);

  problem ??= abnormalEnd(exit, command);
  const output = { stdout: Buffer.concat(chunks), stderr };
  return problem ? { ...output, exitCode: undefined, problem } : { ...output, exitCode: exit.exitCode };
}

function abnormalEnd({ signal, spawnError }: Exit, { program, env }: StepCommand): string | undefined {
  if (signal === "SIGKILL") return "was killed by SIGKILL, perhaps for using too much memory";
  if (signal) return `was killed by ${signal}`;
  if (!spawnError) return undefined;
  if (spawnError.code === "EACCES")
    return `could not start: ${program} is not executable. Run chmod +x on it.`;
  if (spawnError.code !== "ENOENT") return `could not start: ${spawnError.message}`;
  if (!program.includes("/")) return `could not start: ${program} is not on the PATH (${env.PATH})`;
  return existsSync(program)
    ? "could not start: its #! line names a missing program, or ends in CRLF"
    : `could not start: there is no ${program}`;
}
